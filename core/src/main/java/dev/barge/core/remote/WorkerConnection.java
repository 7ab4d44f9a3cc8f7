package dev.barge.core.remote;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Location;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.EOFException;
import java.net.Socket;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The client's end of one worker's channel. */
final class WorkerConnection implements MessageChannel.Peer {
  private final Cluster cluster;
  private final Cluster.Client client;
  private final Dispatcher dispatcher;
  private final MessageChannel channel;
  private final CountDownLatch disconnected = new CountDownLatch(1);
  private volatile long lastMessageNanos = System.nanoTime();
  private volatile @Nullable String dropReason;
  private volatile boolean shutdownSent;
  private volatile @Nullable WorkerState worker;
  private long sourceRequests;
  private long targetRequests;

  WorkerConnection(
      Cluster cluster, Cluster.Client client, Dispatcher dispatcher, Socket plain, Socket tls) {
    this.cluster = cluster;
    this.client = client;
    this.dispatcher = dispatcher;
    this.channel =
        new MessageChannel(plain, tls, new MessageSerializer(this::placeholder, object -> object));
  }

  void start() {
    channel.start(this, Runnable::run);
  }

  private Object placeholder(Object object) {
    if (object instanceof Store store) {
      Location ofSource = client.sources().locationOf(store);
      return new Placeholder.OfStore(
          ofSource != null,
          ofSource != null ? ofSource : Objects.requireNonNull(client.targets().locationOf(store)),
          store.identity());
    }
    return object instanceof TaskGroup ? new Placeholder.OfTaskGroup() : object;
  }

  @Override
  public synchronized void received(Message message) {
    lastMessageNanos = System.nanoTime();
    if (disconnected.getCount() == 0) {
      return;
    }
    if (message instanceof Message.Done done) {
      dispatcher.done(Objects.requireNonNull(worker), done);
    } else if (message instanceof Message.Heartbeat heartbeat) {
      heartbeatReceived(heartbeat);
    } else if (message instanceof Message.Request request) {
      cluster.inBackground(() -> answer(request));
    } else if (message instanceof Message.Register registration) {
      register(registration);
    } else if (message instanceof Message.Fatal fatal) {
      drop("failed: " + StoreException.summary(fatal.reason()));
    }
  }

  private void register(Message.Register registration) {
    if (!Build.mayBe(registration.build())) {
      cluster.fail(
          StoreException.invalid(
              registration.host(),
              "runs another build of Barge than the client. Give the workers an archive of this one."));
      sendShutdown();
    } else if (cluster.isShuttingDown()) {
      sendShutdown();
    } else {
      channel.send(cluster.setup());
      WorkerState state =
          new WorkerState(
              registration.host() + ":" + registration.process(),
              registration.host().toLowerCase(Locale.ROOT),
              channel::send);
      worker = state;
      dispatcher.connected(state);
    }
  }

  private void heartbeatReceived(Message.Heartbeat heartbeat) {
    channel.send(new Message.LeaseRenewal(heartbeat.nanos()));
    client
        .resources()
        .requested(
            heartbeat.sourceRequests() - sourceRequests,
            heartbeat.targetRequests() - targetRequests);
    sourceRequests = heartbeat.sourceRequests();
    targetRequests = heartbeat.targetRequests();
    dispatcher.heartbeatReceived(Objects.requireNonNull(worker), heartbeat);
    if (heartbeat.last()) {
      channel.close();
    }
  }

  private void answer(Message.Request request) {
    try {
      channel.send(new Message.Response(request.id(), request.call().answer(cluster), null));
    } catch (StoreException | RuntimeException e) {
      channel.send(
          new Message.Response(request.id(), null, StoreException.explaining("the client", e)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void cannotHandle(Throwable failure) {
    drop("sent what the client cannot read (" + failure + ")");
  }

  /** By then its lease has run out, so it sends no more requests even if it is alive. */
  void dropIfSilentFor(long nanos) {
    if (System.nanoTime() - lastMessageNanos > nanos) {
      drop("was silent for " + TimeUnit.NANOSECONDS.toSeconds(nanos) + " s");
    }
  }

  void dropIfIgnoringCancel(long nanos) {
    WorkerState state = worker;
    if (state != null && dispatcher.ignoresCancel(state, nanos)) {
      drop("did not stop");
    }
  }

  void dropIfIgnoringRecall() {
    WorkerState state = worker;
    if (state != null && dispatcher.ignoresRecall(state)) {
      drop("did not let go of work that it was slow over");
    }
  }

  void drop(String reason) {
    if (dropReason == null) {
      dropReason = reason;
    }
    channel.close();
  }

  void sendShutdown() {
    shutdownSent = true;
    channel.send(new Message.Shutdown());
  }

  void awaitDisconnect(long deadlineNanos) throws InterruptedException {
    if (!disconnected.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      channel.close();
    }
  }

  @Override
  public synchronized void ended(Throwable cause) {
    disconnected.countDown();
    String reason = dropReason;
    if (reason == null) {
      reason =
          cause instanceof EOFException
              ? "ended"
              : "lost its connection (" + StoreException.summary(cause) + ")";
    }
    if (worker != null) {
      int tasks = dispatcher.lost(worker, reason);
      if (!shutdownSent) {
        cluster.reportLoss("Worker " + worker.name + " " + reason + ".", tasks);
      }
    }
    cluster.disconnected(this);
  }
}
