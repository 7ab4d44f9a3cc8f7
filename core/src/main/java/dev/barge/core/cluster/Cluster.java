package dev.barge.core.cluster;

import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.plan.Placement;
import dev.barge.core.report.Progress;
import dev.barge.core.run.Crew;
import dev.barge.core.run.Flow;
import dev.barge.core.run.Meter;
import dev.barge.core.run.Scheduler;
import dev.barge.core.run.Task;
import dev.barge.core.run.Threads;
import dev.barge.core.run.Workplace;
import dev.barge.store.Mounts;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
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
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's workers, from the first task, which starts them, until they are sent home. */
public final class Cluster implements Crew, Engine.Events {
  private static final long TICK_MILLIS = 100;
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long WAIT_NOTICE_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final int MIN_TASKS_AWAY = 4096;

  /** Asking where a smaller task's bytes are would cost more than fetching them. */
  private static final long MIN_BYTES_TO_LOCATE = 4 << 20;

  private final ClusterOptions options;
  private final Client client;
  private final String name;
  private final Engine.Launcher launcher;
  private final Doorway doorway;
  private final Dispatcher dispatcher;
  private final Loans loans;
  private final FalseStarts falseStarts;
  private final long leaseNanos;
  private final Set<Member> members = ConcurrentHashMap.newKeySet();
  private final ExecutorService background =
      Executors.newCachedThreadPool(Threads.named("cluster"));
  private final AtomicLong ids = new AtomicLong();
  private Engine.@Nullable Application application;
  private volatile @Nullable Thread ticker;
  private volatile boolean ending;
  private volatile String title = "the application";
  private volatile String lastLoss = "";
  private volatile boolean staffed;

  /** Why the application ended early. That matters only once there is work for it. */
  private volatile @Nullable StoreException collapse;

  // The ticker's own.
  private long stoppedNanos;
  private long staffedNanos;

  /** The job that the workers serve. */
  public record Client(
      Job job,
      Listener listener,
      Workplace workplace,
      Progress progress,
      Stores sources,
      Stores targets,
      Consumer<String> notices,
      Consumer<StoreException> giveUp) {}

  private Cluster(
      ClusterOptions options,
      Client client,
      String name,
      Engine.Launcher launcher,
      Doorway doorway) {
    this.options = options;
    this.client = client;
    this.name = name;
    this.launcher = launcher;
    this.doorway = doorway;
    Scheduler scheduler = client.workplace().scheduler();
    this.dispatcher = new Dispatcher(options.workers(), System::nanoTime, scheduler::cameBack);
    this.loans = new Loans(client.workplace().retrier());
    this.falseStarts = new FalseStarts(options.workers());
    this.leaseNanos = client.job().tuning().stallTimeout().toNanos() / 3;
    scheduler.allowAway(MIN_TASKS_AWAY);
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
    Job job = client.job();
    Engine.Launcher launcher =
        engine(options.engine())
            .prepare(options, job.sourceSettings().ofBothSides(), client.listener()::notice);
    String name =
        job.sourceSettings()
            .secrets()
            .hideIn(
                "barge "
                    + job.kind().name().toLowerCase(Locale.ROOT)
                    + " "
                    + placement.description());
    return new Cluster(options, client, name, launcher, Doorway.open(options.clientAddress()));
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
    throw StoreException.invalid(
        "--engine", "must be one of " + String.join(", ", known) + ", not \"" + name + "\".");
  }

  @Override
  public <R> void run(Task<R> task, Meter meter, Consumer<R> then, Consumer<Exception> onFailure) {
    if (ticker == null) {
      launch();
    }
    client.workplace().scheduler().sentAway();
    dispatcher.submit(
        new Errand<>(ids.incrementAndGet(), task, hosts(task), meter, then, onFailure));
  }

  private List<String> hosts(Task<?> task) {
    try {
      return task.size().bytes() < MIN_BYTES_TO_LOCATE || options.workers() == 1
          ? List.of()
          : client.workplace().retrier().callBriefly(task.uri(), attempt -> task.hosts()).stream()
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
    staffedNanos = System.nanoTime();
    try {
      Ticket ticket = doorway.admit(this::came);
      client.job().sourceSettings().secrets().add(ticket.secret());
      application = launcher.launch(name, ticket.text(), this);
    } catch (StoreException | RuntimeException e) {
      client.giveUp().accept(StoreException.explaining("--engine " + options.engine(), e));
    }
    ticker = Threads.every(TICK_MILLIS, "cluster", this::tick);
  }

  private void came(Socket plain, Socket secured) {
    falseStarts.workerCame();
    staffed = true;
    Member member = new Member(this, client, dispatcher, plain, secured);
    members.add(member);
    member.start();
  }

  void left(Member member) {
    members.remove(member);
  }

  Message.Welcome welcome() {
    Job job = client.job();
    Settings.Portable source = job.sourceSettings().portable();
    Settings.Portable target = job.targetSettings().portable();
    return new Message.Welcome(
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
    return client.workplace().traffic().grant(flow, atLeast, Math.max(1, dispatcher.workers()));
  }

  Loans.Loan lend(StandIn.OfStore store) throws StoreException {
    return loans.lend(store.ofSource(), side(store.ofSource()).open(store.location()));
  }

  Stores side(boolean ofSource) {
    return ofSource ? client.sources() : client.targets();
  }

  boolean isEnding() {
    return ending || isCancelled();
  }

  private boolean isCancelled() {
    return client.workplace().retrier().isCancelled();
  }

  void inBackground(Runnable work) {
    background.execute(work);
  }

  void report(String loss, int tasks) {
    if (!isEnding()) {
      lastLoss = " " + loss;
      client.notices().accept(loss + (tasks == 0 ? "" : " Its work goes to others."));
    }
  }

  private void tick() {
    long now = System.nanoTime();
    if (isCancelled()) {
      stoppedNanos = stoppedNanos == 0 ? now : stoppedNanos;
      dispatcher.stop();
      if (now - stoppedNanos > GRACE_NANOS && !ending) {
        members.forEach(member -> member.drop("did not stop"));
      }
      return;
    }
    members.forEach(member -> member.dropIfSilentFor(leaseNanos * 3 / 2));
    dispatcher.review();
    members.forEach(Member::dropIfStuck);
    StoreException reason = collapse;
    if (reason != null && dispatcher.hasWork()) {
      client.giveUp().accept(reason);
    }
    client.workplace().scheduler().allowAway(MIN_TASKS_AWAY + 2 * dispatcher.capacity());
    if (!members.isEmpty() || !dispatcher.hasWork()) {
      staffedNanos = now;
    } else if (now - staffedNanos > WAIT_NOTICE_NANOS) {
      staffedNanos = now;
      client
          .notices()
          .accept(
              "Waiting for "
                  + title
                  + " to start a worker. Check that its queue has room for --worker-memory and --worker-cores.");
    }
  }

  @Override
  public void submitted(String id, @Nullable String trackingUrl) {
    title = id;
    client.listener().submitted(id, trackingUrl);
  }

  @Override
  public void falseStart(String diagnosis) {
    switch (falseStarts.add(diagnosis)) {
      case HOPELESS ->
          collapse =
              new StoreException(
                  StoreException.Kind.FAILED, title, "cannot start any worker. " + diagnosis);
      case NEWS -> report(diagnosis, 0);
      case KNOWN -> {}
    }
  }

  @Override
  public void ended(String diagnosis) {
    if (!isEnding()) {
      String cause =
          diagnosis.isBlank() ? "." : ": " + diagnosis.strip().replaceFirst("\\.?$", ".");
      collapse =
          new StoreException(
              StoreException.Kind.FAILED,
              title,
              "ended before the job did"
                  + cause
                  + lastLoss
                  + (staffed ? " Run again to resume." : ""));
    }
  }

  /**
   * The directories, as URIs, of the tasks that were stopped or lost halfway since the last call.
   */
  public Set<String> takeUntidyDirectories() {
    return dispatcher.takeUntidyDirectories();
  }

  /** Sends the workers home, and ends the application. Safe to repeat. */
  public synchronized void dismiss() {
    if (ending) {
      return;
    }
    ending = true;
    List<Member> present = List.copyOf(members);
    present.forEach(Member::dismiss);
    try {
      // Their last counts are part of the job's.
      long deadline = System.nanoTime() + GRACE_NANOS;
      for (Member member : present) {
        member.awaitGone(deadline);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (application != null && isCancelled()) {
      application.kill();
    } else if (application != null) {
      application.finish();
    }
    doorway.close();
    members.forEach(member -> member.drop("was sent home"));
    background.shutdownNow();
    Thread thread = ticker;
    if (thread != null) {
      thread.interrupt();
    }
  }
}
