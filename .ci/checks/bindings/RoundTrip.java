import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** Reads lines of a class's name and an event, and prints each event as that class writes it. */
public class RoundTrip {
    public static void main(String[] arguments) throws Exception {
        var converter = Class.forName(arguments[0] + ".Converter");
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = input.readLine()) != null; ) {
            String[] parts = line.split(" ", 2);
            Object event = method(converter, parts[0] + "FromJsonString").invoke(null, parts[1]);
            output.println(method(converter, parts[0] + "ToJsonString").invoke(null, event));
        }
    }

    /** quicktype writes what it takes for an acronym in capitals. */
    private static Method method(Class<?> owner, String name) {
        return Stream.of(owner.getMethods()).filter(it -> it.getName().equalsIgnoreCase(name)).findAny().orElseThrow();
    }
}
