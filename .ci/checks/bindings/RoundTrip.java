import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Reads lines of a class's name and an event, and prints each event as that class writes it. */
public class RoundTrip {
    public static void main(String[] arguments) throws Exception {
        var converter = Class.forName(arguments[0] + ".Converter");
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = input.readLine()) != null; ) {
            String[] parts = line.split(" ", 2);
            Object event = converter.getMethod(parts[0] + "FromJsonString", String.class).invoke(null, parts[1]);
            output.println(converter.getMethod(parts[0] + "ToJsonString", event.getClass()).invoke(null, event));
        }
    }
}
