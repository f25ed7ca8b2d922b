package doppel.storm;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a task's process running, and copies its messages to the worker's log. */
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final long PAUSE_MILLISECONDS = 2000;
    /** Java gives this plus the signal's number as the status of a process that was killed. */
    private static final int SIGNALLED = 128;

    private final String name;
    private final List<String> command;
    private final String input;
    private volatile boolean isStopped;
    private volatile Process process;

    Keeper(String name, List<String> command, String input) {
        this.name = name;
        this.command = command;
        this.input = input;
    }

    /**
     * Runs the process again and again, until {@link #stop}, or until it ends well and {@code isDone} says so. The
     * head dies with the thread that started it, so that thread must be this one.
     */
    void keep(Consumer<String> onFailure, BooleanSupplier isDone) {
        try {
            while (!isStopped) {
                String failure = runOnce();
                if (failure == null && isDone.getAsBoolean()) {
                    return;
                }
                if (failure != null && !isStopped) {
                    onFailure.accept(failure);
                    Thread.sleep(PAUSE_MILLISECONDS);
                }
            }
        } catch (InterruptedException interrupted) {
            stop();
        }
    }

    /** Returns why it failed, or null. */
    private String runOnce() throws InterruptedException {
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException missing) {
            return missing.getMessage() + "; install doppel on every machine, or give its path with --program";
        }
        try (Writer writer = process.outputWriter(StandardCharsets.UTF_8)) {
            writer.write(input);
        } catch (IOException ended) {
            LOG.debug("{} has ended before it read its input", name, ended);
        }
        String lastLine = "";
        try (BufferedReader reader = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                LOG.info("{}: {}", name, line);
                lastLine = line;
            }
        } catch (IOException closed) {
            LOG.debug("cannot read from {}", name, closed);
        }
        int status = process.waitFor();
        if (status > SIGNALLED) {
            return "the process was killed by signal " + (status - SIGNALLED);
        }
        return status == 0 ? null : lastLine.replaceFirst("^doppel: ", "");
    }

    /** Kills the process. All that it has committed is safe. */
    void stop() {
        isStopped = true;
        if (process != null) {
            process.destroyForcibly();
        }
    }
}
