package dev.barge.cli;

import dev.barge.cli.console.Arguments;
import dev.barge.cli.manifest.S3DistCpManifest;
import dev.barge.core.browse.Browser;
import dev.barge.core.select.Filter;
import dev.barge.core.select.FilterBuilder;
import dev.barge.core.select.ListFile;
import dev.barge.core.text.Sizes;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The options that choose files. */
final class SelectionOptions {
  private final CommonOptions options;
  private final FilterBuilder filter = Filter.builder();
  private boolean inputTaken;

  private SelectionOptions(CommonOptions options) {
    this.options = options;
  }

  static Filter read(CommonOptions options) throws StoreException {
    SelectionOptions reader = new SelectionOptions(options);
    reader.readPatterns();
    reader.readBounds();
    reader.readNameLists();
    reader.readManifests();
    return reader.filter.build();
  }

  private void readPatterns() throws StoreException {
    // Loops, since each lambda would slow the start of every job.
    for (String glob : options.values("--include")) {
      filter.include(glob);
    }
    for (String glob : options.values("--exclude")) {
      filter.exclude(glob);
    }
    for (String regex : options.values("--include-regex")) {
      filter.includeRegex(regex);
    }
    for (String regex : options.values("--exclude-regex")) {
      filter.excludeRegex(regex);
    }
    for (String regex : options.values("--include-uri")) {
      filter.includeUri(regex);
    }
    for (String regex : options.values("--exclude-uri")) {
      filter.excludeUri(regex);
    }
    for (String text : options.values("--prefix")) {
      filter.prefix(text);
    }
    if (options.isOn("--no-empty-dirs")) {
      filter.noEmptyDirectories();
    }
    if (options.isOn("--dir-markers")) {
      filter.markDirectories();
    }
    for (ListFile file : files("--include-from")) {
      filter.includeFrom(file);
    }
    for (ListFile file : files("--exclude-from")) {
      filter.excludeFrom(file);
    }
    if (options.isOn("--no-recursive")) {
      filter.noRecursive();
    }
    if (options.isOn("--skip-temporary")) {
      filter.skipTemporary();
    }
  }

  private void readBounds() throws StoreException {
    String minSize = options.value("--min-size");
    if (minSize != null) {
      filter.minSize(Sizes.parse("--min-size", minSize));
    }
    String maxSize = options.value("--max-size");
    if (maxSize != null) {
      filter.maxSize(Sizes.parse("--max-size", maxSize));
    }
    String minAge = options.value("--min-age");
    if (minAge != null) {
      filter.minAge(minAge);
    }
    String maxAge = options.value("--max-age");
    if (maxAge != null) {
      filter.maxAge(maxAge);
    }
  }

  private void readNameLists() throws StoreException {
    List<String> operands = options.operands();
    String source = operands.size() > 1 ? operands.get(0) : null;
    for (ListFile file : files("--files-from")) {
      filter.filesFrom(file, source);
    }
    for (ListFile file : files("--files-from0")) {
      filter.filesFrom0(file, source);
    }
  }

  private void readManifests() throws StoreException {
    if (options.has("--take-listed")) {
      List<String> operands = options.operands();
      filter.files(manifest("--take-listed").namesIn(options.location(operands.get(0))));
    }
    if (options.has("--skip-listed")) {
      filter.skip(manifest("--skip-listed").sizes());
    }
  }

  private S3DistCpManifest manifest(String option) throws StoreException {
    try (Browser stores =
        new Browser(options.settings(options.side("--dst-conf")), options.tuning())) {
      return S3DistCpManifest.read(
          stores, options.location(Objects.requireNonNull(options.value(option))));
    }
  }

  private List<ListFile> files(String option) throws StoreException {
    List<ListFile> files = new ArrayList<>();
    for (String text : options.values(option)) {
      files.add(
          text.equals("-")
              ? standardInput(option)
              : ListFile.of(Arguments.localPath(option, text)));
    }
    return files;
  }

  private ListFile standardInput(String option) throws StoreException {
    if (inputTaken) {
      throw StoreException.invalid(
          option, "cannot read standard input, which another option reads. Name a file.");
    }
    inputTaken = true;
    return ListFile.of("standard input", System.in);
  }
}
