package dev.barge.core.remote;

import dev.barge.core.cluster.Engine;
import dev.barge.core.runtime.Task;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Runs a client's tasks until it is shut down. An {@link Engine} starts it. */
public final class Worker {
  private static final int CONNECT_MILLIS = 10_000;
  private static final long HEARTBEAT_MILLIS = 250;

  private final String host;
  private final Secrets secrets;
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private volatile @Nullable ClientConnection client;

  /** How a worker ended. */
  public enum Outcome {
    SHUT_DOWN,
    /** Another worker may do better. */
    FAILED,
    CLIENT_UNREACHABLE
  }

  /** The reason is null if the client shut it down. */
  public record Ending(Outcome outcome, @Nullable StoreException reason) {}

  /** {@code host} is this machine's name, as stores know it. */
  public Worker(String host, Secrets secrets) {
    this.host = host;
    this.secrets = secrets;
  }

  /** Returns when the worker has ended. The process should then exit. */
  public Ending run(String ticketText) throws StoreException {
    Ticket ticket = Ticket.parse(ticketText);
    secrets.add(ticket.secret());
    Threads.start("connect", () -> connect(ticket));
    Ending result = Threads.await(ending);
    ClientConnection current = client;
    if (current != null) {
      current.close();
    }
    return result;
  }

  /** Makes {@link #run} return. */
  public void stop() {
    ending.complete(new Ending(Outcome.FAILED, StoreException.failed("worker", "was stopped.")));
  }

  /** What it has done so far. Any thread may ask. */
  public Task.Size totals() {
    ClientConnection current = client;
    WorkerRuntime runtime = current == null ? null : current.runtime;
    return runtime == null ? Task.Size.NONE : runtime.totals();
  }

  private void connect(Ticket ticket) {
    List<String> failures = new ArrayList<>();
    for (String address : ticket.hosts()) {
      Socket plain = new Socket(java.net.Proxy.NO_PROXY);
      try {
        plain.connect(new InetSocketAddress(address, ticket.port()), CONNECT_MILLIS);
        ClientConnection opened =
            new ClientConnection(plain, ticket.secure(plain, /* asWorker= */ true));
        client = opened;
        opened.start();
        return;
      } catch (IOException | RuntimeException e) {
        WorkerPort.closeQuietly(plain);
        failures.add(address + " (" + StoreException.summary(e) + ")");
      }
    }
    ending.complete(
        new Ending(
            Outcome.CLIENT_UNREACHABLE,
            StoreException.unavailable(
                host,
                "cannot reach the client on port %d of %s. If it still runs, give it a --client-address that the nodes can reach."
                    .formatted(ticket.port(), String.join(", ", failures)))));
  }

  /** The worker's end of the channel. */
  private final class ClientConnection implements MessageChannel.Peer {
    private final MessageChannel channel;
    private final ClientCalls calls;
    private final ExecutorService assignments =
        Executors.newSingleThreadExecutor(Threads.named("assignments"));
    private volatile @Nullable WorkerRuntime runtime;
    private volatile @Nullable LeasedLimits leasedLimits;
    private volatile @Nullable Thread heartbeat;

    /** Set when the worker has sent its last message, and waits for the client to disconnect. */
    private volatile @Nullable Ending pendingEnding;

    ClientConnection(Socket plain, Socket tls) {
      this.channel =
          new MessageChannel(plain, tls, new MessageSerializer(object -> object, this::resolve));
      this.calls = new ClientCalls(channel::send);
    }

    void start() {
      channel.start(this, assignments);
      channel.send(new Message.Register(Build.ID, host, ProcessHandle.current().pid()));
    }

    private Object resolve(Object received) throws StoreException {
      WorkerRuntime current = runtime;
      return current == null ? received : current.resolve(received);
    }

    @Override
    public void received(Message message) {
      if (message instanceof Message.Assign assignment) {
        Objects.requireNonNull(runtime).start(assignment, this::cannotHandle);
      } else if (message instanceof Message.Recall recall) {
        Objects.requireNonNull(runtime).recall(recall.id());
      } else if (message instanceof Message.LeaseRenewal renewal) {
        Objects.requireNonNull(leasedLimits).renewLease(renewal.nanos());
      } else if (message instanceof Message.Response response) {
        calls.complete(response);
      } else if (message instanceof Message.Setup setup) {
        setUp(setup);
      } else if (message instanceof Message.Shutdown) {
        WorkerRuntime current = runtime;
        Ending shutDown = new Ending(Outcome.SHUT_DOWN, null);
        if (current == null) {
          ending.complete(shutDown);
        } else {
          pendingEnding = shutDown;
          channel.send(current.heartbeat(/* last= */ true));
        }
      }
    }

    private void setUp(Message.Setup setup) {
      try {
        setup.secrets().forEach(secrets::add);
        LeasedLimits limits = new LeasedLimits(setup.limits(), calls, setup.leaseNanos());
        WorkerRuntime started = new WorkerRuntime(setup, limits, calls, channel::send, secrets);
        leasedLimits = limits;
        runtime = started;
        channel.send(started.heartbeat(/* last= */ false));
        heartbeat =
            Threads.every(
                HEARTBEAT_MILLIS,
                "heartbeat",
                () -> channel.send(started.heartbeat(/* last= */ false)));
      } catch (StoreException e) {
        cannotHandle(e);
      }
    }

    @Override
    public void cannotHandle(Throwable failure) {
      StoreException reason =
          (failure instanceof OutOfMemoryError
                  ? StoreException.failed(host, "out of memory. Give more --worker-memory.")
                  : StoreException.explaining(host, failure))
              .hiding(secrets);
      if (pendingEnding == null) {
        pendingEnding = new Ending(Outcome.FAILED, reason);
        channel.send(new Message.Fatal(reason));
      }
    }

    /** The client may be gone or may have given up on this worker. The next one will find out. */
    @Override
    public void ended(Throwable cause) {
      close();
      Ending planned = pendingEnding;
      ending.complete(
          planned != null
              ? planned
              : new Ending(
                  Outcome.FAILED,
                  StoreException.unavailable(
                      host,
                      "lost its connection to the client (" + StoreException.summary(cause) + ").",
                      cause)));
    }

    void close() {
      // First, so that the client never takes the stopped tasks for failed ones.
      channel.close();
      WorkerRuntime current = runtime;
      if (current != null) {
        current.close();
      }
      Thread thread = heartbeat;
      if (thread != null) {
        thread.interrupt();
      }
      assignments.shutdownNow();
    }
  }
}
