"""How near do independent players come to the champion's moves?

    python -m benchmarks.copies RESULTS...

For each ranked player: how often it differed from the champion, as a share of how often the
baseline would have. The second figure is over the few moves on which a tournament judges it.
"""

import sys

import helpings
from helpings.analysis.copies import differences

for folder in sys.argv[1:]:
    results = helpings.Results(folder)
    entries = range(len(results.plan.players))
    many, few = differences(results, entries, enough=1000), differences(results, entries)
    print(results.plan.description)
    for entry in sorted(entries, key=lambda entry: many[entry][1] / many[entry][2]):
        shares = (f"{own / usual:.2f}" for _, own, usual in (many[entry], few[entry]))
        print(f"  {results.plan.players[entry].name}: {', '.join(shares)}")
