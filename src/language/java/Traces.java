/** The runtime of a traced program. syntax/tracing.rs describes it. It ends each file, so it imports nothing. */
final class GradelineTracesFILE {
    private static final int MOST_NOTES = 5000;
    private static final int MOST_LETTERS = 60;
    private static final int MOST_ITEMS = 12;
    /** A test may have taken over System.out. */
    private static final java.io.PrintStream OUT = new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out));
    private static int notes;

    private GradelineTracesFILE() {}

    /** `pairs` has each name before its value. */
    static java.lang.String note(java.lang.String head, java.lang.Object... pairs) {
        java.lang.StringBuilder note = new java.lang.StringBuilder(head);
        for (int at = 0; at < pairs.length && notes < MOST_NOTES; at += 2) {
            java.lang.String shown = show(pairs[at + 1], 0);
            note.append(at > 0 ? ",[\"" : "[\"").append(pairs[at]).append("\",\"");
            for (int index = 0; shown != null && index < shown.length(); index++) {
                char letter = index < MOST_LETTERS ? shown.charAt(index) : '.';
                boolean isPlain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
                note.append(isPlain ? letter : "\\u".concat(java.lang.Integer.toHexString(0x10000 + letter).substring(1)));
                shown = index < MOST_LETTERS + 2 ? shown : null;
            }
            note.append("\"]");
        }
        return note.append("]}}").toString();
    }

    static void say(java.lang.String note) {
        if (notes <= MOST_NOTES) {
            send(notes++ == MOST_NOTES ? "\"untraced\"" : note);
        }
    }

    static void leave() {
        if (notes <= MOST_NOTES) {
            send("\"left\"");
        }
    }

    private static void send(java.lang.String notice) {
        java.lang.System.out.flush();
        byte[] bytes = "\033]7717;".concat(notice).concat("\007").getBytes(java.nio.charset.StandardCharsets.UTF_8);
        OUT.write(bytes, 0, bytes.length);
    }

    /** Null for a value that only the student's own code could show. */
    private static java.lang.String show(java.lang.Object value, int depth) {
        if (value instanceof java.lang.String || value instanceof java.lang.Character) {
            java.lang.String quote = value instanceof java.lang.String ? "\"" : "'";
            return quote.concat(value.toString().replace("\n", "\\n")).concat(quote);
        } else if (value instanceof java.lang.Enum) {
            return ((java.lang.Enum<?>)value).name();
        }
        boolean isLibrarys = value == null || value.getClass().getName().startsWith("java.");
        if (value == null || isLibrarys && (value instanceof java.lang.Number || value instanceof java.lang.Boolean)) {
            return java.lang.String.valueOf(value);
        }
        java.lang.Object items = isLibrarys && value instanceof java.util.Collection ? ((java.util.Collection<?>)value).toArray() : value;
        if (!items.getClass().isArray() || depth > 1) {
            return null;
        }
        java.util.StringJoiner list = new java.util.StringJoiner(", ", "[", "]");
        for (int at = 0; at < java.lang.reflect.Array.getLength(items) && at <= MOST_ITEMS; at++) {
            java.lang.String item = at < MOST_ITEMS ? show(java.lang.reflect.Array.get(items, at), depth + 1) : "...";
            if (item == null) {
                return null;
            }
            list.add(item);
        }
        return list.toString();
    }
}
