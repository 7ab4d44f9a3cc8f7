package dev.barge.cli;

import static dev.barge.cli.CommonOptions.flag;
import static dev.barge.cli.CommonOptions.valued;

import dev.barge.core.JobBuilder;
import dev.barge.core.format.Codec;
import dev.barge.core.merge.Merging;
import dev.barge.core.text.Sizes;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;

/** The options that merge files and change their codecs. */
final class ShapeOptions {
  private ShapeOptions() {}

  static void addTo(CommandSpec spec) {
    spec.addOption(
            valued(
                "--compact",
                "SIZE",
                "Merge each directory's smaller files into files of about SIZE, such as 128MiB."))
        .addOption(
            valued(
                "--group-by",
                "RE",
                "Merge the files in whose names the groups of RE capture the same."))
        .addOption(
            valued("--target-size", "SIZE", "With --group-by, start another file after SIZE."))
        .addOption(flag("Match --group-by against the whole of each source's URI.", "--group-uris"))
        .addOption(
            valued("--group-name", "NAME", "Make one group of all that match, with this name."))
        .addOption(
            valued("--group-in", "PLACE", "Where a group goes: common (default), first or top."))
        .addOption(
            valued(
                "--numbering",
                "STYLE",
                "Of a group's files: padded (default), from-zero or from-second."))
        .addOption(flag("Leave out what --group-by does not match.", "--only-groups"))
        .addOption(flag("When merging, keep the files' first line only once.", "--csv-header"))
        .addOption(flag("When merging, take the files' first lines for rows.", "--no-header"))
        .addOption(flag("Merge text as lines, whatever its suffix.", "--any-suffix"))
        .addOption(
            flag(
                "Let a group span directories like dt=1, and lose their values.",
                "--across-partitions"))
        .addOption(
            flag("Merge files that are named like Hive's buckets, and are not.", "--unbucketed"))
        .addOption(
            valued(
                "--codec",
                "NAME",
                "Compress with gzip, zstd, snappy, lz4, bzip2, lzo, deflate or none. Default: keep."));
  }

  /** One that lacks its size has taken an operand for it, and is to blame for that. */
  static void requireSizes(CommonOptions options) throws StoreException {
    for (String option : List.of("--compact", "--target-size")) {
      String text = options.value(option);
      if (text != null) {
        bytes(option, text);
      }
    }
  }

  static void read(CommonOptions options, JobBuilder job) throws StoreException {
    String codec = options.value("--codec");
    if (codec != null) {
      job.codec(Codec.parse(codec));
    }
    String compact = options.value("--compact");
    String regex = options.value("--group-by");
    String size = options.value("--target-size");
    if (compact != null && regex != null) {
      throw StoreException.invalid("--compact", "contradicts --group-by. Give one of them.");
    }
    if (size != null && regex == null) {
      throw StoreException.invalid(
          "--target-size", "needs --group-by. To merge within each directory, use --compact SIZE.");
    }
    for (String option :
        List.of(
            "--group-uris",
            "--group-name",
            "--group-in",
            "--numbering",
            "--only-groups",
            "--across-partitions")) {
      if (regex == null && options.has(option)) {
        throw StoreException.invalid(option, "needs --group-by.");
      }
    }
    Merging.Builder merging =
        compact != null
            ? Merging.compact(bytes("--compact", compact))
            : regex != null ? Merging.groupBy(regex) : null;
    if (merging == null) {
      for (String flag : List.of("--csv-header", "--no-header", "--any-suffix", "--unbucketed")) {
        if (options.isOn(flag)) {
          throw StoreException.invalid(flag, "needs --compact or --group-by.");
        }
      }
      return;
    }
    if (size != null) {
      merging.targetSize(bytes("--target-size", size));
    }
    readGrouping(options, merging);
    job.merging(
        merging
            .oneHeader(options.isOn("--csv-header"))
            .headless(options.isOn("--no-header"))
            .anySuffix(options.isOn("--any-suffix"))
            .acrossPartitions(options.isOn("--across-partitions"))
            .unbucketed(options.isOn("--unbucketed"))
            .build());
  }

  private static void readGrouping(CommonOptions options, Merging.Builder merging)
      throws StoreException {
    merging.matchUris(options.isOn("--group-uris")).copyOthers(!options.isOn("--only-groups"));
    String name =
        options.matching(
            "--group-name", "[^/._][^/]*", "a name with no slash, and no dot or underscore first");
    if (name != null) {
      merging.name(name);
    }
    String place = options.matching("--group-in", "common|first|top", "common, first or top");
    if (place != null && !place.equals("common")) {
      merging.home(
          place.equals("first")
              ? Merging.Home.FIRST_FILES_DIRECTORY
              : Merging.Home.TARGET_DIRECTORY);
    }
    String style =
        options.matching(
            "--numbering", "padded|from-zero|from-second", "padded, from-zero or from-second");
    if (style != null) {
      merging.numbering(
          Merging.Numbering.valueOf(style.toUpperCase(Locale.ROOT).replace('-', '_')));
    }
  }

  /** Other tools take a bare number for MiB, and Barge's other options for bytes. */
  private static long bytes(String option, String text) throws StoreException {
    if (text.strip().matches("[1-9]\\d*")) {
      throw StoreException.invalid(
          option, "needs a unit. Write " + text.strip() + "MiB or " + text.strip() + "B, say.");
    }
    return Sizes.parse(option, text);
  }
}
