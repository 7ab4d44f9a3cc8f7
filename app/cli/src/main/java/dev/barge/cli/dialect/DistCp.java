package dev.barge.cli.dialect;

import dev.barge.core.select.ListFile;
import dev.barge.core.select.PatternFile;
import dev.barge.store.Attribute;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Hadoop's DistCp. */
final class DistCp implements Dialect {
  static final int INVALID_ARGUMENT = 255;
  static final int DUPLICATE_INPUT = 254;
  static final int NO_ACLS = 253;
  static final int NO_XATTRS = 252;
  static final int OTHER_ERROR = 25;

  private static final int DEFAULT_MAPS = 20;
  private static final String DEFAULT_ATTRIBUTES = "rbugpct";
  private static final String FILTER_BY_SETTING =
      "org.apache.hadoop.tools.RegexpInConfigurationFilter";

  @Override
  public Syntax syntax() {
    return new Syntax("distcp", "[OPTIONS] SOURCE... TARGET")
        .withPaths(/* afterOptions= */ true)
        .option("-update", "Copy what differs. A directory's contents go in TARGET.")
        .option("-overwrite", "Copy everything. A directory's contents go in TARGET.")
        .option("-delete", "Then delete what only TARGET has.")
        .option("-append", "Send only the tail of a file that has grown.")
        .option("-skipcrccheck", "With -update, go by size and time. Copies are still verified.")
        .option("-p[rbugpcaxte]", "Preserve attributes. Alone, it is -p" + DEFAULT_ATTRIBUTES + ".")
        .option("-updateRoot", "With -update or -overwrite, preserve TARGET's own too.")
        .option("-f URI", "A file of sources, one a line.")
        .option("-filters FILE", "Regular expressions for source URIs to leave out.")
        .option("-i", "Accepted: Barge always goes on, and the exit code shows failures.")
        .option("-atomic", "Publish a new TARGET with one rename.")
        .option("-tmp DIR", "Where -atomic builds it.")
        .option("-diff OLD NEW", "Apply what changed between two snapshots of SOURCE.")
        .option("-rdiff NEW OLD", "Take TARGET back to the snapshot OLD.")
        .option("-m N", "The most files and parts in flight.")
        .option("-bandwidth MB", "MiB a second, for each of -m (default: " + DEFAULT_MAPS + ").")
        .option("-log DIR", "Write a line there for each skipped or failed file.")
        .option("-v", "With -log, for each copied file too.")
        .option("-blocksperchunk N", "Turns on -pb. Barge splits large files by itself.")
        .option("-async", "Accepted, but the command waits for the job.")
        .option("-filelimit N", "Ignored, as by DistCp.")
        .option("-sizelimit N", "Ignored, as by DistCp.")
        .option("-xtrack DIR", "Then write sorted listings of both sides there.")
        .hint("-strategy NAME")
        .hint("-numListstatusThreads N")
        .hint("-useiterator")
        .hint("-copybuffersize N")
        .hint("-direct")
        .attaching("p", "m");
  }

  @Override
  public int exitCode(StoreException refusal) {
    return codeOf(refusal);
  }

  static int codeOf(StoreException refusal) {
    return switch (refusal.kind()) {
      case INVALID, NOT_FOUND -> INVALID_ARGUMENT;
      // Only a collision has two sources for its subject.
      case CONFLICT -> refusal.reason().startsWith("both need") ? DUPLICATE_INPUT : OTHER_ERROR;
      default -> OTHER_ERROR;
    };
  }

  @Override
  public Translation translate(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    check(call);
    Map<String, String> site = call.settingsWith("distcp-site.xml");
    List<String> excludes = excludes(call, site);
    List<String> paths = words.paths();
    String target = call.target(paths.get(paths.size() - 1));
    List<HadoopPaths.Found> sources = HadoopPaths.expand(sources(call), call);
    DistCpPlacement placement =
        new DistCpPlacement(sources, call.targets().lookUp(call.location(target)), words);
    Set<Attribute> attributes = attributes(words, placement);

    List<String> texts = HadoopPaths.texts(sources);
    DistCpSnapshots snapshots = DistCpSnapshots.of(words, placement);
    boolean deletes = snapshots != null || (words.has("delete") && placement.isIntoDirectory());
    NativeCommand command = call.command(deletes ? "mirror" : "cp", texts, target);
    placement.addTo(command, !attributes.isEmpty(), deletes);
    addRerunRule(command, words, placement, site);
    if (snapshots != null) {
      snapshots.addTo(command, call, texts.get(0));
    }
    String work = words.value("tmp");
    command
        .with("--preserve", attributes.isEmpty() ? null : Attribute.labels(attributes))
        .withEach("--exclude-uri", excludes)
        .flagIf(words.has("append"), "--append")
        .flagIf(words.has("atomic"), "--atomic")
        .with("--atomic-dir", work == null ? null : call.target(work));
    Long tasks = words.number("m");
    addBandwidth(command, words, site, tasks == null ? DEFAULT_MAPS : Math.max(1, tasks));
    Engines.limit(command, Engines.choose(call, texts, target), tasks);
    return new Translation(
        command,
        new DistCpOutput(call, placement, snapshots, DistCpTracking.of(call, placement, excludes)));
  }

  private static void check(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    if (words.paths().size() < (words.isGiven("f") ? 1 : 2)) {
      throw StoreException.invalid(
          "distcp", "needs a source and a target. See barge distcp --help.");
    }
    if (words.isGiven("f") && words.paths().size() > 1) {
      throw words.invalid("f", "stands in for the sources. Give only the target.");
    }
    words.refuseTogether("update", "overwrite");
    words.refuseTogether("update", "atomic");
    words.refuseTogether("append", "skipcrccheck");
    words.refuseTogether("diff", "rdiff");
    words.requireWith("delete", "-update", "-overwrite");
    words.requireWith("append", "-update");
    words.requireWith("tmp", "-atomic");
    words.requireWith("v", "-log");
    for (String option : List.of("diff", "rdiff")) {
      words.requireWith(option, "-update");
      words.refuseTogether(option, "delete");
      words.refuseTogether(option, "xtrack");
    }
    words.number("numListstatusThreads");
    words.number("copybuffersize");
    for (String option : List.of("filelimit", "sizelimit")) {
      if (words.number(option) != null) {
        call.message("-" + option + " is ignored, as it is by DistCp.");
      }
    }
    if (words.has("async")) {
      call.message("-async: Barge's client runs the job, so the command waits for its end.");
    }
  }

  private static List<String> sources(Invocation call) throws StoreException {
    List<String> paths = call.words().paths();
    List<String> sources = new ArrayList<>();
    for (String typed : paths.subList(0, paths.size() - 1)) {
      sources.add(call.source(typed));
    }
    String list = call.words().value("f");
    return list == null ? sources : call.readList(list, call::source, "names no source.");
  }

  private static List<String> excludes(Invocation call, Map<String, String> site)
      throws StoreException {
    if (site.containsKey("distcp.copy.listing.class")) {
      throw StoreException.invalid(
          "distcp.copy.listing.class",
          "names a class that only DistCp can run. Choose files with -f or -filters.");
    }
    String filter = site.get("distcp.filters.class");
    if (filter != null) {
      if (!filter.strip().equals(FILTER_BY_SETTING)) {
        throw StoreException.invalid(
            "distcp.filters.class", "names a class that only DistCp can run. Use -filters.");
      }
      String regex = site.getOrDefault("distcp.exclude-file-regex", "");
      return regex.isEmpty() ? List.of() : List.of(regex);
    }
    String file =
        call.words().isGiven("filters")
            ? call.words().value("filters")
            : site.get("distcp.filters.file");
    if (file == null) {
      return List.of();
    }
    List<String> excludes = PatternFile.readUriPatterns(ListFile.of(call.localFile(file.strip())));
    for (String regex : excludes) {
      if (regex.startsWith("/")) {
        call.message(
            "%s: %s matches no URI, since those start with a scheme. Put .* before it."
                .formatted(file, regex));
        break;
      }
    }
    return excludes;
  }

  private static Set<Attribute> attributes(ParsedOptions words, DistCpPlacement placement)
      throws StoreException {
    String letters = words.isGiven("p") ? words.values("p").get(0) : "";
    Set<Attribute> attributes = EnumSet.noneOf(Attribute.class);
    for (char letter :
        (words.isGiven("p") && letters.isEmpty() ? DEFAULT_ATTRIBUTES : letters).toCharArray()) {
      attributes.addAll(
          switch (Character.toLowerCase(letter)) {
            case 'r' -> Set.of(Attribute.REPLICATION);
            case 'b' -> Set.of(Attribute.BLOCKSIZE);
            case 'u' -> Set.of(Attribute.OWNER);
            case 'g' -> Set.of(Attribute.GROUP);
            case 'p' -> Set.of(Attribute.MODE);
            // HDFS's usual checksum of a file depends on its block size too.
            case 'c' -> Set.of(Attribute.CHECKSUM, Attribute.BLOCKSIZE);
            case 'a' -> Set.of(Attribute.ACL, Attribute.MODE);
            case 'x' -> Set.of(Attribute.XATTR);
            case 't' -> Set.of(Attribute.TIMES);
            case 'e' -> Set.of(Attribute.EC);
            default ->
                throw words.invalid(
                    "p", "has no attribute \"" + letter + "\". Choose from rbugpcaxte.");
          });
    }
    Store target = placement.target().store();
    Long blocks = words.number("blocksperchunk");
    if (blocks != null && blocks > 0) {
      if (!target.traits().realDirectories() || !target.traits().isRemote()) {
        throw words.invalid(
            "blocksperchunk",
            "needs a target that can concatenate. Leave it out: Barge splits large files in any store.");
      }
      attributes.add(Attribute.BLOCKSIZE);
    }
    Set<Attribute> kept = placement.inEveryStore();
    for (Attribute attribute : List.of(Attribute.ACL, Attribute.XATTR)) {
      if (attributes.contains(attribute) && !kept.contains(attribute)) {
        throw new ExitCodeException(
            attribute == Attribute.ACL ? NO_ACLS : NO_XATTRS,
            "-p",
            "asks for %s, which one side's store does not have. Leave that letter out."
                .formatted(attribute.label()));
      }
    }
    // As in DistCp, a store that has no blocks or replicas is not asked for them.
    attributes.removeIf(attribute -> attribute.isLayout() && !kept.contains(attribute));
    return attributes;
  }

  private static void addRerunRule(
      NativeCommand command,
      ParsedOptions words,
      DistCpPlacement placement,
      Map<String, String> site) {
    if (words.has("atomic")) {
      return;
    }
    if (words.has("overwrite")) {
      command.flag("--overwrite");
    } else if (!placement.isIntoDirectory()) {
      // A target that is itself the file is always brought up to date.
      return;
    } else if (!words.has("update")) {
      command.flag("--immutable");
    } else if (words.has("skipcrccheck") && !words.isGiven("diff") && !words.isGiven("rdiff")) {
      boolean bySize =
          site.getOrDefault("distcp.update.modification.time", "")
              .strip()
              .equalsIgnoreCase("false");
      command.flag(bySize ? "--size-only" : "--size-and-time");
    }
  }

  private static void addBandwidth(
      NativeCommand command, ParsedOptions words, Map<String, String> site, long tasks)
      throws StoreException {
    String key = "distcp.map.bandwidth.mb";
    String text = words.isGiven("bandwidth") ? words.value("bandwidth") : site.get(key);
    if (text == null) {
      return;
    }
    if (!text.strip().matches("(?=.*[1-9])(\\d{1,9}(\\.\\d*)?|\\.\\d+)")) {
      throw StoreException.mustBe(
          words.isGiven("bandwidth") ? "-bandwidth" : key, "a number of MiB above 0", text);
    }
    command.rate("--bandwidth", Double.parseDouble(text) * (1 << 20) * tasks);
  }
}
