// A Fruit Salad player in JavaScript. The protocol is in docs/protocol.md.
// Try it: helpings check fruit "cmd:node examples/node/threshold.js"
const lines = require("node:readline").createInterface({ input: process.stdin });

let points;

lines.on("line", (line) => {
  const request = JSON.parse(line);
  const answer = { id: request.id };
  if (request.type === "start") {
    points = request.points;
    answer.reusable = true; // nothing else is kept, so this process can play the next game too
  } else {
    const surplus = request.bowl.reduce((sum, count, fruit) => sum + count * (points[fruit] - 6.5), 0);
    console.error(`surplus ${surplus}`); // standard error is the player's log
    answer.move = surplus > 0;
  }
  console.log(JSON.stringify(answer));
});
