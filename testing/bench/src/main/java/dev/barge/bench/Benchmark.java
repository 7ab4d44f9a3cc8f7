package dev.barge.bench;

import dev.barge.bench.tool.AwsCli;
import dev.barge.bench.tool.BareLoop;
import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.DistCp;
import dev.barge.bench.tool.JavaApi;
import dev.barge.bench.tool.Rclone;
import dev.barge.bench.tool.S5cmd;
import dev.barge.bench.tool.SyntheticBarge;
import dev.barge.bench.tool.Tool;
import dev.barge.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/**
 * The command behind {@code testing/bench/run}, which names the checkout and owns the work
 * directory.
 */
@CommandLine.Command(
    name = "testing/bench/run",
    sortOptions = false,
    description =
        "Runs Barge beside tuned DistCp, rclone, s5cmd and the AWS command, and checks every result.",
    footer = "%nExits with 1 if a tool fails or its result is wrong, but not for a missed goal.")
public final class Benchmark implements Callable<Integer> {
  @Option(
      names = "--rows",
      split = ",",
      paramLabel = "ROW",
      completionCandidates = RowIds.class,
      description = {
        "Any of ${COMPLETION-CANDIDATES} (default: all). Up is to S3.",
        "'" + RowIds.STORES + "' is every store row. Each brings its baseline."
      })
  private List<String> rowIds = new ArrayList<>();

  @Option(
      names = "--tools",
      split = ",",
      paramLabel = "TOOL",
      description =
          "Any of barge, distcp, rclone, rclone-unchecked, s5cmd, aws, floor, api (default: all).")
  private List<String> toolNames = new ArrayList<>();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Report the median of N runs, with the tools taking turns (default: 1).")
  private int runs = 1;

  @Option(names = "--seed", paramLabel = "N", description = "Makes the data (default: 1).")
  private long seed = 1;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "For each run of a tool (default: ${DEFAULT-VALUE}).")
  private int limitSeconds = 1800;

  @Option(
      names = "--shrink",
      paramLabel = "N",
      description = "Try the rows on 1/N of their work, and keep no results.")
  private int shrink = 1;

  @Option(
      names = "--serve",
      description = "Load the data, print each command, and keep the servers up for profiling.")
  private boolean serve;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Path checkout;
  private final Path work;
  private final Path results;

  private Benchmark(Path checkout, Path work) {
    this.checkout = checkout;
    this.work = work;
    this.results = checkout.resolve("testing/bench/target");
  }

  public static void main(String[] args) {
    // A benchmark that is interrupted must not leave its tool running.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    Benchmark benchmark =
        new Benchmark(
            Path.of(System.getProperty("bench.checkout")),
            Path.of(System.getProperty("bench.work")));
    System.exit(
        new CommandLine(benchmark)
            .setExecutionExceptionHandler(
                (e, commandLine, parsed) -> {
                  if (!(e instanceof IOException)) {
                    throw e;
                  }
                  System.err.println("bench: " + e.getMessage());
                  return 1;
                })
            .execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runs < 1 || limitSeconds < 1 || shrink < 1) {
      throw refusal("--runs, --time-limit and --shrink must be at least 1");
    }
    Barge barge = new Barge(checkout);
    List<Tool> chosen =
        choose(
            List.of(
                barge,
                new DistCp(checkout),
                new Rclone(),
                new Rclone().unchecked(),
                new S5cmd(),
                new AwsCli(checkout, work),
                new BareLoop(),
                new JavaApi(checkout)),
            Tool::name,
            toolNames);
    List<String> ids = choose(RowIds.ALL, id -> id, RowIds.expand(rowIds));
    List<Row> rows =
        withIds(ids, Rows.ALL, Row::id).filter(row -> !row.among(chosen).isEmpty()).toList();
    List<String> bargeIds = chosen.contains(barge) && !serve ? ids : List.of();
    List<PlanRow> planRows = withIds(bargeIds, PlanRow.ALL, PlanRow::id).toList();
    List<StoreRow> storeRows = withIds(bargeIds, StoreRow.ALL, StoreRow::id).toList();
    boolean bargeRunsAlone = bargeIds.size() > withIds(bargeIds, Rows.ALL, Row::id).count();
    if (rows.isEmpty() && !bargeRunsAlone) {
      throw refusal("None of these tools does any of these rows" + (serve ? " on servers" : ""));
    }
    List<Tool> tools =
        chosen.stream()
            .filter(
                tool ->
                    (tool.equals(barge) && bargeRunsAlone)
                        || rows.stream().anyMatch(row -> row.tools().contains(tool.name())))
            .toList();
    return run(tools, rows, planRows, storeRows, bargeIds);
  }

  private int run(
      List<Tool> tools,
      List<Row> rows,
      List<PlanRow> planRows,
      List<StoreRow> storeRows,
      List<String> bargeIds)
      throws IOException, InterruptedException {
    Conditions conditions = new Conditions(seed, runs, shrink);
    Path logs = Files.createDirectories(results.resolve("logs"));
    Meter meter = new Meter(Meter.findGnuTime(), work, logs, Duration.ofSeconds(limitSeconds));
    List<String> versions = new ArrayList<>();
    for (Tool tool : tools) {
      System.err.println("Preparing " + tool.name());
      versions.add(tool.prepare());
    }
    boolean relayed =
        !rows.isEmpty()
            || bargeIds.contains(Reshapes.MERGE)
            || bargeIds.contains(NameNodeLoad.ID)
            || bargeIds.contains(Chores.ID);
    if (relayed) {
      versions.add(minioVersion());
    }

    Report report = new Report();
    // These come first, while no server takes a share of the cores.
    if (!planRows.isEmpty()) {
      SyntheticBarge barge = SyntheticBarge.install(checkout, work.resolve("synthetic-barge"));
      for (PlanRow row : planRows) {
        new Planning(barge, meter, conditions, report).run(row);
      }
    }
    if (!storeRows.isEmpty()) {
      new StoreComparison(new Barge(checkout), meter, conditions, report).run(storeRows);
    }
    if (bargeIds.contains(DialectRuns.ID)) {
      DialectRuns.run(new Barge(checkout), meter, conditions, report);
    }
    if (bargeIds.contains(SnapshotRuns.ID)) {
      SnapshotRuns.run(new Barge(checkout), meter, conditions, report);
    }
    if (bargeIds.contains(ListingRuns.ID)) {
      new ListingRuns(new Barge(checkout), meter, conditions, report).run();
    }
    Reshapes reshapes = new Reshapes(new Barge(checkout), meter, conditions, report);
    if (bargeIds.contains(Reshapes.GZIP)) {
      reshapes.gzip();
    }
    if (relayed) {
      System.err.println("Starting and warming up the servers");
      Servers servers = Servers.start(work);
      servers.warmUp(conditions);
      if (serve) {
        new Serving(servers, tools, conditions, work).run(rows, results.resolve("serve.sh"));
        return 0;
      }
      if (!rows.isEmpty()) {
        new Comparison(servers, meter, tools, conditions).run(rows, report);
      }
      if (bargeIds.contains(Reshapes.MERGE)) {
        reshapes.merge(servers);
      }
      if (bargeIds.contains(Chores.ID)) {
        new Chores(new Barge(checkout), servers, meter, conditions, report).run();
      }
      if (bargeIds.contains(NameNodeLoad.ID)) {
        new NameNodeLoad(new Barge(checkout), servers, meter, conditions, report).run();
      }
    }
    publish(heading(versions, relayed, !storeRows.isEmpty()) + "\n\n" + report.markdown());
    System.err.println("The tools' output is in " + logs);
    return report.hasFailures() ? 1 : 0;
  }

  private void publish(String text) throws IOException {
    if (shrink == 1) {
      Files.writeString(results.resolve("results.md"), text);
    } else {
      System.out.println("A trial on 1/" + shrink + " of the work. These are not results.");
    }
    System.out.print(text);
  }

  private static String minioVersion() throws IOException, InterruptedException {
    Path minio =
        Programs.find("minio")
            .orElseThrow(
                () ->
                    new IOException(
                        "minio is not on the PATH or in .tools/bin. Get minio-server from conda-forge."));
    return Command.of(minio.toString(), "--version").output().get(0).replaceFirst(" \\(.*", "");
  }

  private static <T> Stream<T> withIds(List<String> ids, List<T> all, Function<T, String> idOf) {
    return ids.stream().flatMap(id -> all.stream().filter(row -> idOf.apply(row).equals(id)));
  }

  private String heading(List<String> versions, boolean relayed, boolean stores) {
    String link =
        "TLS, %d ms a reply, %d MB/s a connection; "
            .formatted(
                Link.NEAR.shape().replyDelay().toMillis(),
                Link.NEAR.shape().bytesPerSecond() / 1_000_000);
    return "%s; the servers on Java %s; %d cores.\n%s%sseed %d; %s."
        .formatted(
            String.join("; ", versions),
            System.getProperty("java.version"),
            Runtime.getRuntime().availableProcessors(),
            relayed ? link : "",
            stores ? "Rows from and to local disk have no delay or cap; " : "",
            seed,
            runs == 1
                ? "single runs"
                : "medians of " + runs + " runs, with the range of wall times");
  }

  private <T> List<T> choose(List<T> all, Function<T, String> nameOf, List<String> names) {
    List<T> chosen = new ArrayList<>();
    for (String name : names) {
      chosen.add(
          all.stream()
              .filter(one -> nameOf.apply(one).equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      refusal(
                          "'" + name + "' is not one of " + all.stream().map(nameOf).toList())));
    }
    return chosen.isEmpty() ? all : chosen.stream().distinct().toList();
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }

  private static final class RowIds implements Iterable<String> {
    static final String STORES = "stores";
    static final List<String> ALL =
        Stream.of(
                Rows.ALL.stream().map(Row::id),
                PlanRow.ALL.stream().map(PlanRow::id),
                StoreRow.ALL.stream().map(StoreRow::id),
                Stream.of(
                    SnapshotRuns.ID,
                    Reshapes.MERGE,
                    Reshapes.GZIP,
                    DialectRuns.ID,
                    ListingRuns.ID,
                    NameNodeLoad.ID,
                    Chores.ID))
            .flatMap(ids -> ids)
            .toList();

    static List<String> expand(List<String> names) {
      return names.stream()
          .flatMap(
              name ->
                  name.equalsIgnoreCase(STORES)
                      ? StoreRow.ALL.stream().map(StoreRow::id)
                      : Stream.of(name))
          .toList();
    }

    @Override
    public Iterator<String> iterator() {
      return ALL.iterator();
    }
  }
}
