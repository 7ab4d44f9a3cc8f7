package dev.barge.core.remote;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.cluster.Engine;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.Flow;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.RemoteExecutor;
import dev.barge.core.runtime.Resources;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Mounts;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session's workers, from the first task, which starts them, until they are shut down. */
public final class Cluster implements RemoteExecutor, Engine.Events {
  private static final long TICK_MILLIS = 100;
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long WAIT_NOTICE_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final int MIN_REMOTE_TASKS = 4096;

  /** Asking where a smaller task's bytes are would cost more than fetching them. */
  private static final long MIN_BYTES_TO_LOCATE = 4 << 20;

  private final ClusterOptions options;
  private final Client client;
  private final String name;
  private final Engine.Launcher launcher;
  private final WorkerPort workerPort;
  private final Dispatcher dispatcher;
  private final Delegations delegations;
  private final LaunchFailures launchFailures;
  private final long leaseNanos;
  private final Set<WorkerConnection> connections = ConcurrentHashMap.newKeySet();
  private final ExecutorService background =
      Executors.newCachedThreadPool(Threads.named("cluster"));
  private final Set<TaskGroup> passes = ConcurrentHashMap.newKeySet();
  private final AtomicLong ids = new AtomicLong();
  private Engine.@Nullable Application application;
  private volatile @Nullable Thread ticker;
  private volatile boolean shuttingDown;
  private volatile String applicationId = "the application";
  private volatile String lastLoss = "";
  private volatile boolean anyConnected;

  /** Why the application ended early. That matters only once there is work for it. */
  private volatile @Nullable StoreException failure;

  // Only the ticker's thread uses this.
  private long lastConnectedNanos;

  /** The session that the workers serve. */
  public record Client(
      JobSpec job,
      Resources resources,
      Stores sources,
      Stores targets,
      BiConsumer<String, @Nullable String> submitted,
      Consumer<String> notices) {}

  private Cluster(
      ClusterOptions options,
      Client client,
      String name,
      Engine.Launcher launcher,
      WorkerPort workerPort) {
    this.options = options;
    this.client = client;
    this.name = name;
    this.launcher = launcher;
    this.workerPort = workerPort;

    this.dispatcher = new Dispatcher(options.workers(), System::nanoTime);
    this.delegations = new Delegations(client.resources().newGroup().retrier());
    this.launchFailures = new LaunchFailures(options.workers());
    this.leaseNanos = client.job().tuning().stallTimeout().toNanos() / 3;
    client.resources().scheduler().limitRemoteWork(MIN_REMOTE_TASKS);
  }

  /** Refuses a job that cannot run on the cluster. Starts nothing there. */
  public static Cluster prepare(ClusterOptions options, Placement placement, Client client)
      throws StoreException {
    if (!options.sharedPaths()) {
      for (Tree source : placement.sources()) {
        requireRemote(source.store(), source.root().path());
      }
      requireRemote(placement.target(), placement.directory());
    }
    JobSpec job = client.job();
    Engine.Launcher launcher =
        engine(options.engine())
            .prepare(options, job.sourceSettings().ofBothSides(), client.notices());
    String name =
        job.sourceSettings()
            .secrets()
            .hideIn(
                "barge "
                    + job.kind().name().toLowerCase(Locale.ROOT)
                    + " "
                    + placement.description());
    return new Cluster(options, client, name, launcher, WorkerPort.open(options.clientAddress()));
  }

  private static void requireRemote(Store store, String path) throws StoreException {
    for (Store.Place place : Mounts.realPlaces(store, path)) {
      if (!place.store().traits().isRemote()) {
        throw StoreException.invalid(
            place.store().uri(place.path()),
            "is a local path, and each node of a cluster has its own disks. If every node sees this one, add --shared-paths; otherwise use --engine local.");
      }
    }
  }

  private static Engine engine(String name) throws StoreException {
    Set<String> known = new TreeSet<>(Set.of("local"));
    for (Engine engine : ServiceLoader.load(Engine.class)) {
      if (engine.name().equals(name)) {
        return engine;
      }
      known.add(engine.name());
    }
    throw StoreException.mustBe("--engine", "one of " + String.join(", ", known), name);
  }

  /**
   * Runs a pass's tasks until it is {@linkplain #release released}. The first starts the workers.
   */
  public void serve(TaskGroup pass) {
    passes.add(pass);
    pass.runOn(this);
  }

  /** None of its tasks may be running. Later ones run on the client. */
  public void release(TaskGroup pass) {
    pass.runOn(null);
    passes.remove(pass);
  }

  @Override
  public <R> Promise<R> run(TaskGroup pass, Task<R> task, Meter meter) {
    if (ticker == null) {
      launch();
    }
    Promise<R> result = new Promise<>();
    pass.queue().remoteWorkSent();
    dispatcher.submit(
        new RemoteTask<>(
            ids.incrementAndGet(),
            task,
            hosts(pass, task),
            meter,
            new RemoteTask.Owner(pass.queue()::remoteWorkEnded, pass::isCancelled),
            result));
    return result;
  }

  private List<String> hosts(TaskGroup pass, Task<?> task) {
    try {
      return task.size().bytes() < MIN_BYTES_TO_LOCATE || options.workers() == 1
          ? List.of()
          : pass.retrier().callBriefly(task.uri(), attempt -> task.hosts()).stream()
              .map(host -> host.toLowerCase(Locale.ROOT))
              .toList();
    } catch (StoreException e) {
      // The task itself will meet whatever is wrong.
      return List.of();
    }
  }

  private synchronized void launch() {
    if (ticker != null) {
      return;
    }
    lastConnectedNanos = System.nanoTime();
    try {
      Ticket ticket = workerPort.listen(this::connected);
      client.job().sourceSettings().secrets().add(ticket.secret());
      application = launcher.launch(name, ticket.text(), this);
    } catch (StoreException | RuntimeException e) {
      fail(StoreException.explaining("--engine " + options.engine(), e));
    }
    ticker = Threads.every(TICK_MILLIS, "cluster", this::tick);
  }

  private void connected(Socket plain, Socket tls) {
    launchFailures.workerConnected();
    anyConnected = true;
    WorkerConnection connection = new WorkerConnection(this, client, dispatcher, plain, tls);
    connections.add(connection);
    connection.start();
  }

  void disconnected(WorkerConnection connection) {
    connections.remove(connection);
  }

  Message.Setup setup() {
    JobSpec job = client.job();
    Settings.Portable source = job.sourceSettings().portable();
    Settings.Portable target = job.targetSettings().portable();
    return new Message.Setup(
        source,
        target,
        job.limits(),
        options.bandwidth(),
        job.sourceSettings()
            .secrets()
            .within(
                Stream.of(source.side(), target.side(), source.shared())
                    .flatMap(given -> given.values().stream())
                    .toList()),
        leaseNanos);
  }

  long grant(Flow flow, long atLeast) throws InterruptedException {
    return client.resources().traffic().grant(flow, atLeast, Math.max(1, dispatcher.workers()));
  }

  Delegations.Grant delegate(Placeholder.OfStore store) throws StoreException {
    return delegations.delegate(store.ofSource(), side(store.ofSource()).open(store.location()));
  }

  Stores side(boolean ofSource) {
    return ofSource ? client.sources() : client.targets();
  }

  boolean isShuttingDown() {
    return shuttingDown;
  }

  /** Whether it has failed, and serves no pass any more, so that a new one can take its place. */
  public boolean isSpent() {
    return failure != null && passes.isEmpty();
  }

  /** No worker will be of use. */
  void fail(StoreException reason) {
    failure = reason;
  }

  void inBackground(Runnable work) {
    background.execute(work);
  }

  void reportLoss(String loss, int tasks) {
    if (!shuttingDown && !passes.stream().allMatch(TaskGroup::isCancelled)) {
      lastLoss = " " + loss;
      client.notices().accept(loss + (tasks == 0 ? "" : " Its work goes to others."));
    }
  }

  private void tick() {
    long now = System.nanoTime();
    if (passes.stream().anyMatch(TaskGroup::isCancelled)) {
      dispatcher.stopCancelled();
      connections.forEach(connection -> connection.dropIfIgnoringCancel(GRACE_NANOS));
    }
    connections.forEach(connection -> connection.dropIfSilentFor(leaseNanos * 3 / 2));
    dispatcher.review();
    connections.forEach(WorkerConnection::dropIfIgnoringRecall);
    StoreException reason = failure;
    for (TaskGroup pass : passes) {
      if (reason != null && !pass.isCancelled() && pass.queue().hasRemoteWork()) {
        pass.abort(reason);
      }
    }
    client.resources().scheduler().limitRemoteWork(MIN_REMOTE_TASKS + 2 * dispatcher.capacity());
    if (!connections.isEmpty() || !dispatcher.hasWork()) {
      lastConnectedNanos = now;
    } else if (now - lastConnectedNanos > WAIT_NOTICE_NANOS) {
      lastConnectedNanos = now;
      client
          .notices()
          .accept(
              "Waiting for "
                  + applicationId
                  + " to start a worker. Check that its queue has room for --worker-memory and --worker-cores.");
    }
  }

  @Override
  public void submitted(String id, @Nullable String trackingUrl) {
    applicationId = id;
    client.submitted().accept(id, trackingUrl);
  }

  @Override
  public void launchFailed(String diagnosis) {
    switch (launchFailures.add(diagnosis)) {
      case FATAL ->
          failure = StoreException.failed(applicationId, "cannot start any worker. " + diagnosis);
      case NEW -> reportLoss(diagnosis, 0);
      case REPEATED -> {}
    }
  }

  @Override
  public void ended(String diagnosis) {
    if (!isShuttingDown()) {
      String cause =
          diagnosis.isBlank() ? "." : ": " + diagnosis.strip().replaceFirst("\\.?$", ".");
      failure =
          StoreException.failed(
              applicationId,
              "ended before the job did"
                  + cause
                  + lastLoss
                  + (anyConnected ? " Run again to resume." : ""));
    }
  }

  /** The directory URIs of tasks that were stopped or lost since the last call. */
  public Set<String> takeUntidyDirectories() {
    return dispatcher.takeUntidyDirectories();
  }

  /**
   * Stops the workers, and ends the application as a success unless it is to be killed. Safe to
   * repeat.
   */
  public synchronized void shutDown(boolean kill) {
    if (shuttingDown) {
      return;
    }
    shuttingDown = true;
    List<WorkerConnection> open = List.copyOf(connections);
    open.forEach(WorkerConnection::sendShutdown);
    // Their last counts are part of the job's.
    long deadline = System.nanoTime() + GRACE_NANOS;
    open.forEach(connection -> Threads.tryToBlock(() -> connection.awaitDisconnect(deadline)));
    if (application != null && kill) {
      application.kill();
    } else if (application != null) {
      application.finish();
    }
    workerPort.close();
    connections.forEach(connection -> connection.drop("was shut down"));
    background.shutdownNow();
    Thread thread = ticker;
    if (thread != null) {
      thread.interrupt();
    }
  }
}
