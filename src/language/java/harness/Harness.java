package gradeline;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Answers the requests of a job in turn. harness.rs describes the protocol. */
abstract class Harness {
    final Node job;

    private final OutputStream report;
    private final OutputStream terminal = new FileOutputStream(FileDescriptor.out);
    private final InputStream in = System.in;
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private long loadedAt = System.nanoTime();
    /** Given up when the program has filled the heap, so that there is room to say so. */
    private byte[] reserve = new byte[1 << 20];

    Harness(String jobFile) throws IOException {
        try (DataInputStream input = new DataInputStream(new BufferedInputStream(new FileInputStream(jobFile)))) {
            job = new Node(input);
        }
        report = new FileOutputStream(job.part("report").value(), true);
    }

    /** Gives the event. */
    abstract String answer(Node request) throws Exception;

    final void serve() throws IOException {
        int threads = Thread.activeCount();
        loadedAt = System.nanoTime();
        send(Json.object("loaded", Json.object("functions", Json.texts(job.part("functions").texts()))));
        for (Node request : job.part("requests").parts) {
            String event;
            try {
                event = answer(request);
            } catch (Exception | Error ours) {
                makeRoom();
                event = Json.object("fault", Json.text("broken"));
            }
            restoreStreams();
            Thread.interrupted();
            // A thread that was left running, a full heap or a closed stream would be held against the next request.
            boolean isSpent = staysAbove(threads) || reserve == null || isClosed(in) || isClosed(out);
            send(event);
            if (isSpent) {
                write(Json.text("spent"));
                break;
            }
        }
        Runtime.getRuntime().halt(0);
    }

    final void restoreStreams() {
        (System.out == null ? out : System.out).flush();
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
    }

    /** Threads that are about to end, as that of a test with a timeout is, get the time to. */
    private static boolean staysAbove(int threads) {
        for (int waits = 0; waits < 40 && Thread.activeCount() > threads; waits++) {
            LockSupport.parkNanos(5_000_000);
        }
        return Thread.activeCount() > threads;
    }

    private static boolean isClosed(InputStream in) {
        try {
            return in.available() < 0;
        } catch (IOException closed) {
            return true;
        }
    }

    private static boolean isClosed(PrintStream out) {
        out.print("");
        return out.checkError();
    }

    private void send(String event) throws IOException {
        write(event);
        byte[] notice = "\033]7717;\007".getBytes(StandardCharsets.UTF_8);
        try {
            terminal.write(notice);
        } catch (IOException closedByTheProgram) {
            new FileOutputStream(FileDescriptor.err).write(notice);
        }
    }

    final void write(String event) throws IOException {
        double seconds = (System.nanoTime() - loadedAt) / 1e9;
        report.write(("[" + seconds + "," + event + "]\n").getBytes(StandardCharsets.UTF_8));
    }

    final void makeRoom() {
        reserve = null;
    }

    /** Each request gets a loader of its own, and so finds every static field as it is at the start of a program. */
    final URLClassLoader newLoader() throws IOException {
        List<URL> places = new ArrayList<>();
        for (String path : job.part("path").texts()) {
            places.add(new File(path).toURI().toURL());
        }
        URLClassLoader loader = new URLClassLoader(places.toArray(new URL[0]), Harness.class.getClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    /** What the job says of the class in this list that is, or holds, the named one. Null for any other class. */
    final Node described(String list, String className) {
        for (Node described : job.part(list).parts) {
            if (className.equals(described.text) || className.startsWith(described.text + "$")) {
                return described;
            }
        }
        return null;
    }

    /** The innermost frame that is in one of the list's classes, or null. */
    final StackTraceElement frameIn(String list, Throwable error) {
        for (StackTraceElement frame : error.getStackTrace()) {
            if (frame.getLineNumber() > 0 && described(list, frame.getClassName()) != null) {
                return frame;
            }
        }
        return null;
    }

    /** An exception, with the student's line that it came from. */
    final String describe(Throwable error) {
        if (error instanceof OutOfMemoryError) {
            makeRoom();
        }
        if (error instanceof ExceptionInInitializerError && error.getCause() != null) {
            return describe(error.getCause());
        }
        List<String> kinds = new ArrayList<>();
        for (Class<?> kind = error.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
            if (!kind.isAnonymousClass()) {
                kinds.addAll(List.of(kind.getSimpleName(), kind.getName()));
            }
        }
        StackTraceElement frame = frameIn("own", error);
        return Json.object("kinds", Json.texts(kinds), "message", Json.text(messageOf(error)), "file",
                Json.text(frame == null ? null : described("own", frame.getClassName()).value()), "line",
                frame == null ? "null" : String.valueOf(frame.getLineNumber()));
    }

    final int limit(String name) {
        return Integer.parseInt(job.part("limits").part(name).value());
    }

    final String messageOf(Throwable error) {
        String message = error.getMessage() == null ? "" : error.getMessage().trim();
        // That of a failed assertion holds two values.
        int most = 2 * limit("text");
        return message.length() > most ? message.substring(0, most) + "..." : message;
    }
}
