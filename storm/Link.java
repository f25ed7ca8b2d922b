package doppel.storm;

import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Unix socket on which a task's process sends and receives packets: see runtime/storm/link.h. The process
 * connects anew each time it starts. In between, packets for it are dropped, as Storm may drop them too.
 */
final class Link {
    /** In place of a task's number, for a packet that holds metrics. */
    static final int ADAPTER = -1;

    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final int SOCKET_BUFFER_BYTES = 1024 * 1024;

    private final Path path;
    private final ServerSocketChannel server;
    private volatile SocketChannel connection;

    /** Listens in a private folder within the worker's own, which Storm removes with the worker. */
    Link() throws IOException {
        // A socket's path must be short, and that of the worker's folder may be long.
        Path workerFolder = Path.of("/proc", Long.toString(ProcessHandle.current().pid()), "cwd");
        path = Files.createTempDirectory(workerFolder, "doppel").resolve("link");
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path));
    }

    Path path() {
        return path;
    }

    /** Gives the receiver each packet from the process, with the task that it is for, until {@link #close}. */
    void receiveAll(BiConsumer<Integer, byte[]> receiver) {
        while (server.isOpen()) {
            try (SocketChannel accepted = server.accept()) {
                accepted.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
                connection = accepted;
                while (true) {
                    ByteBuffer start = read(accepted, 2 * Integer.BYTES);
                    receiver.accept(start.getInt(0), read(accepted, start.getInt(Integer.BYTES)).array());
                }
            } catch (IOException ended) {
                LOG.debug("the process has left its link", ended);
            }
        }
    }

    private static ByteBuffer read(SocketChannel channel, int size) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(size);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return buffer;
    }

    /** Only one thread may call this. */
    void send(int fromTask, byte[] packet) {
        SocketChannel channel = connection;
        ByteBuffer start = ByteBuffer.allocate(2 * Integer.BYTES).putInt(fromTask).putInt(packet.length).flip();
        ByteBuffer rest = ByteBuffer.wrap(packet);
        try {
            while (channel != null && (start.hasRemaining() || rest.hasRemaining())) {
                channel.write(new ByteBuffer[] {start, rest});
            }
        } catch (IOException ended) {
            LOG.debug("dropped a packet, since no process is there", ended);
        }
    }

    void close() throws IOException {
        server.close();
    }
}
