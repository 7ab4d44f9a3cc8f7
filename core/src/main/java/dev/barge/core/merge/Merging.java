package dev.barge.core.merge;

import dev.barge.core.names.Captures;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Which files are merged, and what the results are called. Start with {@link #compact} or {@link
 * #groupBy}. Each option is described at its method in {@link Builder}.
 */
public record Merging(
    @Nullable String regex,
    long targetBytes,
    boolean matchesUris,
    @Nullable String name,
    Home home,
    Numbering numbering,
    boolean copiesOthers,
    boolean oneHeader,
    boolean headless,
    boolean anySuffix,
    boolean acrossPartitions,
    boolean unbucketed) {

  /** The directory, or the empty name, that a file must stay in to keep its partition values. */
  public String partitionOf(String file) {
    String directory = Names.parent(file);
    int last = acrossPartitions ? -1 : directory.lastIndexOf('=');
    return last < 0 ? "" : directory.substring(0, directory.indexOf('/', last) + 1);
  }

  /** Where a group's merged files go. */
  public enum Home {
    /** The deepest directory that holds all of the group. */
    COMMON_DIRECTORY,
    FIRST_FILES_DIRECTORY,
    TARGET_DIRECTORY
  }

  /** How a group's merged files are told apart. Each takes the first name that is free. */
  public enum Numbering {
    /** {@code n-00000.csv.gz}, {@code n-00001.csv.gz}, with the files' own suffix. */
    PADDED,
    /** {@code n0.gz}, {@code n1.gz}. */
    FROM_ZERO,
    /** {@code n.gz}, {@code n1.gz}. */
    FROM_SECOND
  }

  /** Merges the files below this size within each directory, until each result has that size. */
  public static Builder compact(long bytes) {
    return new Builder(null).targetSize(bytes);
  }

  /** Merges the files in whose names the expression's groups capture the same. */
  public static Builder groupBy(String regex) {
    return new Builder(regex);
  }

  /** Collects the options. */
  public static final class Builder {
    private final @Nullable String regex;
    private long targetBytes = Long.MAX_VALUE;
    private boolean matchesUris;
    private @Nullable String name;
    private Home home = Home.COMMON_DIRECTORY;
    private Numbering numbering = Numbering.PADDED;
    private boolean copiesOthers = true;
    private boolean oneHeader;
    private boolean headless;
    private boolean anySuffix;
    private boolean acrossPartitions;
    private boolean unbucketed;

    private Builder(@Nullable String regex) {
      this.regex = regex;
    }

    /** Closes a merged file once its inputs have this many bytes. No input is split. */
    public Builder targetSize(long bytes) {
      targetBytes = bytes;
      return this;
    }

    /** Has the expression match the whole of a source's URI, and not part of its name. */
    public Builder matchUris(boolean on) {
      matchesUris = on;
      return this;
    }

    /** Makes one group of all files that match, with this name in place of the captures. */
    public Builder name(String ofGroup) {
      name = ofGroup;
      return this;
    }

    public Builder home(Home place) {
      home = place;
      return this;
    }

    public Builder numbering(Numbering style) {
      numbering = style;
      return this;
    }

    /** Whether files that do not match are copied as they are, or left out. Neither is moved. */
    public Builder copyOthers(boolean on) {
      copiesOthers = on;
      return this;
    }

    /** Takes each text file's first record for a header, and keeps it once in a merged file. */
    public Builder oneHeader(boolean on) {
      oneHeader = on;
      return this;
    }

    /** Vouches that no text file starts with a header or a title. */
    public Builder headless(boolean on) {
      headless = on;
      return this;
    }

    /** Vouches that text files hold a row a line, whatever their suffixes. */
    public Builder anySuffix(boolean on) {
      anySuffix = on;
      return this;
    }

    /** Lets a group's files leave directories like {@code dt=1}, and lose those values. */
    public Builder acrossPartitions(boolean on) {
      acrossPartitions = on;
      return this;
    }

    /** Vouches that files named like Hive's buckets are not of a bucketed table. */
    public Builder unbucketed(boolean on) {
      unbucketed = on;
      return this;
    }

    /**
     * Checks the options.
     *
     * @throws StoreException if one is not valid
     */
    public Merging build() throws StoreException {
      if (targetBytes <= 0) {
        throw StoreException.invalid(
            regex == null ? "--compact" : "--target-size", "must be above 0, such as 128MiB.");
      }
      if (regex == null && (name != null || matchesUris || home != Home.COMMON_DIRECTORY)) {
        throw StoreException.invalid(
            "--compact", "keeps files in their directories, and takes no name or pattern.");
      }
      if (oneHeader && headless) {
        throw StoreException.invalid("--csv-header", "contradicts --no-header. Give one of them.");
      }
      if (regex != null) {
        Captures.of(regex, matchesUris);
        if (name == null && !Captures.hasGroups(regex)) {
          throw StoreException.invalid(
              "--group-by",
              "needs a group in brackets, whose text names the merged file, as in '(\\d{4}-\\d\\d)-\\d\\d\\.log'.");
        }
      }
      return new Merging(
          regex,
          targetBytes,
          matchesUris,
          name,
          home,
          numbering,
          copiesOthers,
          oneHeader,
          headless,
          anySuffix,
          acrossPartitions,
          unbucketed);
    }
  }
}
