package dev.barge.cli;

import dev.barge.core.JobBuilder;
import dev.barge.core.format.Codec;
import dev.barge.core.merge.Merging;
import dev.barge.core.text.Sizes;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;

/** The options that merge files and change their codecs. */
final class TransformOptions {
  private TransformOptions() {}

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
