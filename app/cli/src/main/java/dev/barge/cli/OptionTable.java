package dev.barge.cli;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.store.Attribute;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Every option of the native commands, in the order of their help. */
final class OptionTable {
  /**
   * A line in brackets names the commands that take the options below it; one in parentheses takes
   * them without showing them. An option has its names, the label of any value, a star if it may be
   * repeated, two spaces and its help.
   */
  private static final String TABLE =
      """
      [cp mirror mv]
      --dry-run  List and total what would be done, and change nothing.
      --overwrite  Replace existing files without comparing them.
      --replace-conflicts  Compare, and replace a file that differs even if it may be the only copy.
      --no-clobber  Never replace an existing file.
      --immutable  Fail on an existing file that differs, and leave it.
      --size-only  Leave an existing file of the same size.
      --size-and-time  The same, unless its source is newer.
      --dir-markers  Give every directory a marker in a bucket.
      --storage-class NAME  The class or tier of new objects, such as STANDARD_IA.
      --preserve LIST  Keep and sync these attributes, on directories too. Default: all of owner, group, mode, times, acl, xattr, replication, blocksize, ec. checksum is kept only if named.
      --only-failed  Try only what earlier runs failed on.
      --backup-dir URI  Keep here what is replaced or deleted in DST.
      --manifest URI  Write the name, size and checksum of every file in the finished tree.
      [verify]
      --manifest URI  Compare DST with this manifest, in place of SRC.
      --read  Read every file, whatever checksums are stored.
      --sample PERCENT  Read a random share of the files, such as 1%, and compare the rest by stored checksums.
      --allow-extra  Accept files that only DST has.
      [mv]
      --trust-checksums  Go by the stored checksum of a copy that DST already has, and do not read it.
      [mirror]
      --max-delete N  Delete nothing if over N files would go; N may be unlimited. Replaces the guards against mass deletion.
      --allow-empty-source  Let a source with no files empty DST.
      [mirror mv]
      --skip-trash  Delete for good, even where HDFS has a trash.
      [cp mv verify]
      --into  Keep even a single source's name under DST.
      --sources-from FILE*  More sources, such as URLs, one a line. Implies --into.
      [cp mirror mv verify]
      --contents  Put what is in each source directory straight in DST.
      [cp mirror verify]
      --unpack-har  Take each Hadoop archive in SRC for its members.
      [cp mirror mv verify]
      --content-type TYPE  The type of new objects, or none. Default: the source object's, or by the suffix.
      [cp]
      --expected-size SIZE  With - for SRC, about how long standard input is, if over 100 GiB.
      [cp mirror mv verify]
      --escape-names  Respell names that DST cannot hold, and restore such names in SRC.
      [verify]
      --snapshot  Read SRC from the HDFS snapshot that was copied last.
      --to-snapshot NAME  Read SRC from this snapshot.
      [cp mirror (mv)]
      --snapshot  Copy from a new HDFS snapshot, and only what changed since the last run's.
      --to-snapshot NAME  The same, from this snapshot in place of a new one.
      --from-snapshot NAME  The snapshot that DST holds.
      --compare-all  Compare all of the snapshot with all of DST.
      --trust-diff  Go by HDFS's report of changes even where Barge cannot check that it is enough.
      --only-diff  Apply the changes since --from-snapshot and no others, or refuse.
      [cp mirror mv]
      --atomic  Publish a new DST with one rename, or not at all.
      --atomic-dir URI  Where --atomic builds DST. Default: beside it.
      --append  Send only the tail of a file that has grown.
      [cp mirror mv verify]
      --include GLOB*  Take only what matches.
      --exclude GLOB*  Leave out what matches.
      --include-regex RE*  Take only relative names that contain RE.
      --exclude-regex RE*  Leave out relative names that contain RE.
      --include-uri RE*  Take only sources whose whole URI matches RE.
      --exclude-uri RE*  Leave out sources whose whole URI matches RE.
      --prefix TEXT*  Take only relative names that start with TEXT.
      --include-from FILE*  Globs to include, one a line.
      --exclude-from FILE*  Globs to exclude, one a line.
      --files-from FILE*  Take only these names under SRC, one a line. - is standard input.
      --files-from0 FILE*  The same, for names that end in NUL.
      --take-listed URI  Take only what an S3DistCp manifest has in SRC.
      --skip-listed URI  Leave out the names and sizes in such a manifest.
      --no-empty-dirs  Take only files, and make directories for them.
      --min-size SIZE  Take only files of at least SIZE, such as 1MiB.
      --max-size SIZE  Take only files of at most SIZE.
      --min-age AGE  Take only files older than AGE: 90m, 7d or an ISO date.
      --max-age AGE  Take only files newer than AGE.
      --no-recursive  Take only the files directly in the directory.
      --skip-temporary  Leave out trash and Hadoop, Hive and Spark work files.
      --compact SIZE  Merge each directory's smaller files into files of about SIZE, such as 128MiB.
      --group-by RE  Merge the files in whose names the groups of RE capture the same.
      --target-size SIZE  With --group-by, start another file after SIZE.
      --group-uris  Match --group-by against the whole of each source's URI.
      --group-name NAME  Make one group of all that match, with this name.
      --group-in PLACE  Where a group goes: common (default), first or top.
      --numbering STYLE  Of a group's files: padded (default), from-zero or from-second.
      --only-groups  Leave out what --group-by does not match.
      --csv-header  When merging, keep the files' first line only once.
      --no-header  When merging, take the files' first lines for rows.
      --any-suffix  Merge text as lines, whatever its suffix.
      --across-partitions  Let a group span directories like dt=1, and lose their values.
      --unbucketed  Merge files that are named like Hive's buckets, and are not.
      --codec NAME  Compress with gzip, zstd, snappy, lz4, bzip2, lzo, deflate or none. Default: keep.
      --bandwidth RATE  Bytes a second for the whole job, each way: 10MiB, or a timetable in local time such as '08:00,10MiB 20:00,off'.
      --src-requests N  At most N requests a second to the sources.
      --dst-requests N  At most N requests a second to the target.
      --engine NAME  Where the bytes move: local (default), mapreduce or spark.
      --workers N  How many workers a cluster runs. Default: {workers}.
      --queue NAME  The YARN queue.
      --worker-memory SIZE  Each worker's container. Default: {memory}MiB.
      --worker-cores N  Each worker's cores. Default: {cores}.
      --worker-bandwidth RATE  Like --bandwidth, for each worker.
      --engine-conf KEY=VALUE*  A setting for MapReduce or Spark.
      --shared-paths  Every node sees the job's local paths.
      --client-address HOST[:PORT]  Where workers reach this machine. Default: any of its addresses.
      --report FILE*  Write a row for each file (.jsonl, .csv), or a page of totals and failures (.html).
      --metrics [HOST:]PORT  Serve Prometheus metrics at /metrics, on 127.0.0.1 unless HOST is given.
      --record-parts  Keep each part's times, as jobs on a cluster do.
      [jobs]
      --report FILE*  Write the job's failures (.jsonl, .csv), or its page (.html).
      --abandon  Remove the job's unfinished uploads and work files.
      --parts  Print where and when each part was read and written, as JSON lines.
      [cp mirror mv verify jobs]
      --state-dir DIR  Where ledgers and job records are kept. Default: BARGE_STATE_DIR, or ~/.local/state/barge.
      [cp mirror mv verify]
      --src-conf-dir DIR  The sources' own HADOOP_CONF_DIR.
      --dst-conf-dir DIR  The target's own HADOOP_CONF_DIR.
      --src-conf KEY=VALUE*  A setting for the sources only.
      --dst-conf KEY=VALUE*  A setting for the target only.
      [jobs]
      --dst-conf-dir DIR  The target's own HADOOP_CONF_DIR, for --abandon.
      --dst-conf KEY=VALUE*  A setting for the target, for --abandon.
      [ls]
      -R,--recursive  List everything below it too.
      [doctor]
      --write  Also write a small hidden file there, and remove it.
      [cp mirror mv verify ls jobs doctor]
      -D KEY=VALUE*  A Hadoop or S3A setting, such as fs.s3a.endpoint.
      --principal NAME  The Kerberos principal to log in as.
      --keytab FILE  Its keytab, with which tickets never run out.
      --libjars JAR,...*  Jars with a Hadoop file system, such as JindoSDK's.
      [cp mirror mv verify]
      --json  Print one summary object to standard output.
      [ls]
      --json  Print one JSON object a line.
      [jobs]
      --json  Print a JSON object a line.
      [doctor]
      --json  Print one JSON object a step.
      [cp mirror mv verify ls jobs doctor]
      --log-file FILE  Append a log to FILE, which only you can read.
      --log-level LEVEL  What the log keeps: error, warn, info (default) or debug.
      -v,--verbose  Show each file, stack traces and libraries' warnings.
      [worker]
      -v,--verbose  Show stack traces and libraries' warnings.
      """
          .replace("{workers}", "" + ClusterOptions.DEFAULT_WORKERS)
          .replace("{memory}", "" + ClusterOptions.DEFAULT_MEMORY_MIB)
          .replace("{cores}", "" + ClusterOptions.DEFAULT_CORES);

  private OptionTable() {}

  static void addTo(CommandSpec spec) {
    List<String> commands = List.of();
    for (String line : TABLE.split("\n", 0)) {
      boolean hidden = commands.contains("(" + spec.name() + ")");
      if (line.startsWith("[")) {
        commands = List.of(line.substring(1, line.length() - 1).split(" ", 0));
      } else if (hidden || commands.contains(spec.name())) {
        spec.addOption(option(line).hidden(hidden).build());
      }
    }
  }

  private static OptionSpec.Builder option(String line) {
    int gap = line.indexOf("  ");
    String[] words = line.substring(0, gap).split(" ", 0);
    OptionSpec.Builder option =
        OptionSpec.builder(words[0].split(",", 0)).description(line.substring(gap + 2));
    if (words.length == 1) {
      return option;
    }
    option.paramLabel(words[1].replace("*", ""));
    if (words[0].equals("--preserve")) {
      return option.type(String.class).arity("0..1").preprocessor(OptionTable::readAttributes);
    }
    return words[1].endsWith("*")
        ? option.type(List.class).auxiliaryTypes(String.class).arity("1")
        : option.type(String.class).arity("1");
  }

  /** The list must follow an equals sign, or the source would be taken for one. */
  private static boolean readAttributes(
      Stack<String> arguments, CommandSpec command, ArgSpec option, Map<String, Object> info) {
    if (!"=".equals(info.get("separator"))) {
      if (!arguments.isEmpty() && isListOfAttributes(arguments.peek())) {
        throw new ParameterException(
            command.commandLine(),
            "--preserve takes its list after an equals sign, as in --preserve=" + arguments.peek());
      }
      arguments.push(Attribute.labels(Attribute.ALL));
    }
    return false;
  }

  private static boolean isListOfAttributes(String word) {
    String first = word.split(",", 2)[0];
    return Attribute.ALL.stream().anyMatch(attribute -> attribute.label().equalsIgnoreCase(first))
        && !new File(word).exists();
  }
}
