package helpings;

import fruit.sim.Player;
import fruit.sim.Seat;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import java.util.logging.LogManager;

/** Speaks the line protocol for a 2013 entry. Arguments: its classes, its files, its class. */
public final class Adapter {
    private final PrintStream log =
            new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.err)));
    private final Properties properties = System.getProperties();
    private final Locale locale = Locale.getDefault();
    private final int threads = Thread.activeCount();
    private final String[] arguments;
    private GameLoader loader;
    private Seat seat;

    private Adapter(String[] arguments) {
        this.arguments = arguments;
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream answers = System.out;
        Adapter adapter = new Adapter(arguments);
        for (String line; (line = requests.readLine()) != null; ) {
            String answer;
            try {
                answer = "\"reusable\":true,\"move\":" + adapter.handle(line);
            } catch (Throwable thrown) {
                answer = "\"error\":" + describe(thrown);
            }
            adapter.log.flush();
            answers.print("{\"id\":" + number(line, "id", 0) + "," + answer + "}\n");
            answers.flush();
        }
        System.exit(0);
    }

    private boolean handle(String line) throws Throwable {
        if (line.contains("\"type\":\"act\"")) {
            return act(line);
        }
        if (loader != null) {
            seat = null;
            loader.close();
            if (Thread.activeCount() != threads || log.checkError()) {
                Runtime.getRuntime().halt(0); // the last game left traces, so a new JVM takes over
            }
        }
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(log);
        System.setErr(log);
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        TimeZone.setDefault(null);
        if (GameLoader.usesLogging) { // only then, as it is slow to load
            LogManager.getLogManager().readConfiguration();
        }
        // A new loader gives each game its own static fields.
        loader = new GameLoader(new File(arguments[0]), new File(arguments[1]));
        Class<? extends Player> entry = loader.loadClass(arguments[2]).asSubclass(Player.class);
        if (line.contains("\"type\":\"start\"")) {
            Player player = entry.getDeclaredConstructor().newInstance();
            int[] points = numbers(line, "points", 0);
            seat = new Seat(player, number(line, "seat", 0), number(line, "size", 0), points);
        }
        return true;
    }

    /** Shows the entry each bowl that has come by since it was last asked. The last is on offer. */
    private boolean act(String line) throws Throwable {
        int[] kept = numbers(line, "kept", 0);
        boolean keep = false;
        Throwable first = null;
        for (int at = line.indexOf('{', 1); at > 0; at = line.indexOf('{', at + 1)) {
            int helping = number(line, "helping", at);
            int[] bowl = numbers(line, "bowl", at);
            try {
                keep = seat.show(helping, number(line, "number", at), bowl, kept[helping]);
            } catch (Throwable thrown) {
                first = first == null ? thrown : first;
            }
        }
        if (first != null) {
            throw first;
        }
        return keep;
    }

    // The JDK has no JSON parser, and all that is read here is whole numbers that we wrote.
    private static int number(String line, String key, int from) {
        int start = line.indexOf('"' + key + "\":", from) + key.length() + 3;
        int end = start;
        while (Character.isDigit(line.charAt(end))) {
            end++;
        }
        return Integer.parseInt(line.substring(start, end));
    }

    private static int[] numbers(String line, String key, int from) {
        int start = line.indexOf('"' + key + "\":[", from) + key.length() + 4;
        String[] words = line.substring(start, line.indexOf(']', start)).split(",");
        int[] values = new int[words.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Integer.parseInt(words[i]);
        }
        return values;
    }

    private static String describe(Throwable thrown) {
        while (thrown.getCause() != null
                && (thrown instanceof InvocationTargetException
                        || thrown instanceof ExceptionInInitializerError)) {
            thrown = thrown.getCause();
        }
        String place = "";
        StringBuilder trace = new StringBuilder();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().matches("(java|jdk|sun|helpings|fruit\\.sim)\\..*")) {
                place = place.isEmpty() ? frame.getFileName() + ":" + frame.getLineNumber() : place;
                trace.append("  at ").append(frame).append("\n");
            }
        }
        return "{\"message\":" + quote(thrown) + ",\"place\":" + quote(place)
                + ",\"trace\":" + quote(trace) + "}";
    }

    private static String quote(Object value) {
        StringBuilder text = new StringBuilder("\"");
        value.toString().chars().limit(2000).forEach(c -> text.append(
                String.format("\\u%04x", Character.isSurrogate((char) c) ? '?' : c)));
        return text.append('"').toString();
    }
}
