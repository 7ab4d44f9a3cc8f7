package dev.barge.cli.dialect;

import dev.barge.core.select.ListFile;
import dev.barge.core.select.PatternFile;
import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Alibaba's Jindo DistCp, 4.x and later. */
final class JindoDistCp implements Dialect {
  private static final String OLD =
      "is of Jindo DistCp 3.x, and this command takes the options of 4.x and later. ";

  @Override
  public Syntax syntax() {
    Syntax syntax =
        new Syntax("jindo-distcp", "--src URI --dest URI [OPTIONS]")
            .option("--src URI", "A directory, whose contents are copied, or a file.")
            .option("--dest URI", "A directory.")
            .option("--update", "Skip identical files, as Barge always does.")
            .option("--overwrite", "Replace files without comparing them.")
            .option("--diff", "Only compare, and list the differences in a file here.")
            .option("--filters FILE", "Regular expressions for paths to leave out.")
            .option("--srcPrefixesFile FILE", "Regular expressions for paths to take.")
            .option("--policy NAME", "standard, ia, archive or coldArchive, in OSS.")
            .option("--codec NAME", "gz, gzip, lzo, lzop, snappy, none or keep.")
            .option("--deleteOnSuccess", "Delete each source once its copy is verified.")
            .option(
                "--syncSourceDelete", "In the source's subdirectories, delete what only DEST has.")
            .option("--preserveMeta", "Keep owners, modes, times, ACLs, xattrs and layout.")
            .option("--enableTransaction", "Publish a new DEST with one rename.")
            .option("--parallelism N", "The most files and parts in flight.")
            .option("--bandWidth MB", "MiB a second for each node, or -1.")
            .option("--hadoopConf KEY=VALUE...", "A Hadoop setting.")
            .option("--disableChecksum", "Accepted, but copies are still verified.")
            .option("--ignore", "Accepted: Barge always goes on, and the exit code shows failures.")
            .hint("--jobBatch N")
            .hint("--taskBatch N")
            .hint("--tmp DIR")
            .refused(
                "--enableCMS",
                "would promise alerts that Barge does not send. Alert on the exit code, or on --barge=--metrics=PORT.")
            .refused("--bandwidth", OLD + "Use --bandWidth.")
            .refused("--outputCodec", OLD + "Use --codec.")
            .refused("--queue", OLD + "Use --hadoopConf mapreduce.job.queuename=NAME.");
    for (String option :
        List.of(
            "srcPattern",
            "groupBy",
            "targetSize",
            "outputManifest",
            "previousManifest",
            "requirePreviousManifest",
            "copyFromManifest")) {
      syntax.refused("--" + option, OLD + "barge s3-dist-cp has it.");
    }
    for (String option :
        List.of("enableBalancePlan", "enableDynamicPlan", "cleanUpPending", "perNum", "byte")) {
      syntax.refused("--" + option, OLD + "Leave it out.");
    }
    for (String store : List.of("oss", "s3", "cos", "obs")) {
      for (String setting : List.of("Key", "Secret", "EndPoint")) {
        syntax.refused("--" + store + setting, OLD + "Use --hadoopConf.");
      }
    }
    return syntax;
  }

  @Override
  public Translation translate(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    check(words);
    call.shared.putAll(words.pairs("hadoopConf"));
    String source = call.source(words.required("src"));
    String target = call.target(words.required("dest"));
    boolean reclasses = addPolicy(call, target);
    HadoopPaths.requireNoGlob(source, call);
    Commands commands =
        new Commands(
            call,
            source,
            target,
            patterns(call, "srcPrefixesFile"),
            patterns(call, "filters"),
            attributes(call, source, target));

    List<NativeCommand> all = new ArrayList<>();
    if (words.has("diff")) {
      all.add(commands.named("verify").flag("--allow-extra"));
      if (commands.attributes() != null) {
        all.add(
            commands
                .named("cp")
                .flag("--dry-run")
                .flagIf(S3DistCp.codec(words, "codec") == null, "--size-only")
                .with("--preserve", commands.attributes()));
      }
      return new Translation(all, new JindoDiffOutput(call));
    }
    List<String> mirrored =
        words.has("syncSourceDelete") ? subdirectories(call, source, target) : List.of();
    if (mirrored.isEmpty()) {
      all.add(
          commands
              .named(words.has("deleteOnSuccess") ? "mv" : "cp")
              .flagIf(words.has("enableTransaction"), "--atomic"));
    } else {
      // The top comes last, since a commit marker there stands for all below it.
      all.add(commands.named("mirror").withEach("--prefix", mirrored));
      all.add(commands.named("cp").flag("--no-recursive"));
    }
    // An equal object may be in another class.
    boolean overwrites = words.has("overwrite") || (reclasses && !words.has("update"));
    for (NativeCommand command : all) {
      command
          .flagIf(overwrites && !words.has("enableTransaction"), "--overwrite")
          .with("--preserve", commands.attributes());
    }
    return new Translation(all, new JindoOutput(call.console()));
  }

  /** What every command of one job has. */
  private record Commands(
      Invocation call,
      String source,
      String target,
      List<String> includes,
      List<String> excludes,
      @Nullable String attributes) {
    NativeCommand named(String name) throws StoreException {
      ParsedOptions words = call.words();
      NativeCommand command =
          call.command(name, List.of(source), Names.asDirectory(target))
              .withEach("--include-uri", includes)
              .withEach("--exclude-uri", excludes)
              .with("--codec", S3DistCp.codec(words, "codec"));
      String engine = Engines.choose(call, List.of(source), target);
      Long rate = words.number("bandWidth", -1, Integer.MAX_VALUE);
      if (rate != null && rate > 0) {
        command.rate(
            engine.equals(Engines.LOCAL) ? "--bandwidth" : "--worker-bandwidth",
            (double) (rate << 20));
      }
      Engines.limit(command, engine, words.positive("parallelism"));
      return command;
    }
  }

  private static void check(ParsedOptions words) throws StoreException {
    words.refuseTogether("update", "overwrite");
    words.refuseTogether("syncSourceDelete", "deleteOnSuccess");
    for (String option : List.of("update", "overwrite", "deleteOnSuccess", "syncSourceDelete")) {
      words.refuseTogether("diff", option);
    }
    words.positive("jobBatch");
    words.positive("taskBatch");
    if (Long.valueOf(0).equals(words.number("bandWidth"))) {
      throw words.invalid("bandWidth", "must be above 0, or -1 for no limit.");
    }
  }

  /** Returns whether objects get a class other than the bucket's. */
  private static boolean addPolicy(Invocation call, String target) throws StoreException {
    String policy = call.words().choice("policy", "Standard", "IA", "Archive", "ColdArchive");
    if (policy == null) {
      return false;
    }
    Location location = call.location(target);
    if (location.scheme().equals("oss")
        && !call.targets().lookUp(location).store().traits().realDirectories()) {
      call.ofTarget.put("fs.oss.storage.class", policy);
      return !policy.equals("Standard");
    }
    if (!policy.equals("Standard")) {
      throw call.words()
          .invalid("policy", "is for a target in OSS, and not in OSS-HDFS or any other store.");
    }
    return false;
  }

  /** The file is on this machine if it is there, and otherwise in the default file system. */
  private static List<String> patterns(Invocation call, String option) throws StoreException {
    String typed = call.words().value(option);
    if (typed == null) {
      return List.of();
    }
    boolean here =
        call.location(typed).scheme().equals(Location.NO_SCHEME)
            && Files.exists(call.localFile(typed));
    Location file = call.location(here ? call.localFile(typed).toString() : call.source(typed));
    List<String> patterns =
        call.sources()
            .read(
                file,
                content -> PatternFile.readUriPatterns(ListFile.of(file.toString(), content)));
    if (patterns.isEmpty() && option.equals("srcPrefixesFile")) {
      throw StoreException.invalid(
          file.toString(), "names no pattern. To copy all of --src, leave the option out.");
    }
    return patterns.stream()
        .map(regex -> regex.startsWith("/") ? "(?:\\w+://[^/]*)?(?:" + regex + ")" : regex)
        .toList();
  }

  private static @Nullable String attributes(Invocation call, String source, String target)
      throws StoreException {
    if (!call.words().has("preserveMeta")) {
      return null;
    }
    Set<Attribute> kept = EnumSet.complementOf(EnumSet.of(Attribute.EC));
    kept.retainAll(call.sources().lookUp(call.location(source)).store().traits().preservable());
    kept.retainAll(call.targets().lookUp(call.location(target)).store().traits().preservable());
    if (kept.isEmpty()) {
      throw call.words()
          .invalid("preserveMeta", "finds no attribute that both stores have. Leave it out.");
    }
    Set<Attribute> lacking = EnumSet.complementOf(EnumSet.of(Attribute.EC));
    lacking.removeAll(kept);
    if (!lacking.isEmpty()) {
      call.message(
          "Not preserved, since one side's store has no such thing: %s."
              .formatted(Attribute.labels(lacking)));
    }
    return Attribute.labels(kept);
  }

  /** None if there can be nothing to delete. */
  private static List<String> subdirectories(Invocation call, String source, String target)
      throws StoreException {
    Entry root = call.sources().lookUp(call.location(source)).entry();
    if (root == null
        || !root.isDirectory()
        || call.words().has("enableTransaction")
        || call.targets().lookUp(call.location(Names.asDirectory(target))).entry() == null) {
      return List.of();
    }
    List<String> names = new ArrayList<>();
    for (Entry child :
        call.sources().list(call.sources().find(List.of(call.location(source))).get(0))) {
      if (child.path().endsWith("/")) {
        names.add(Names.last(child.path()));
      }
    }
    return names;
  }
}
