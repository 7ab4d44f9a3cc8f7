package dev.barge.cli.dialect;

import dev.barge.cli.console.ExitCode;
import dev.barge.cli.manifest.S3DistCpManifest;
import dev.barge.core.list.Stores;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Amazon's S3DistCp. */
final class S3DistCp implements Dialect {
  static final int BAD_PART_SIZE = 2;
  static final int BAD_PREFIXES = 3;
  static final int RELATIVE_TARGET = 4;
  static final int RELATIVE_SOURCE_OR_NO_MANIFEST = 5;
  static final int NO_TARGET = 7;
  static final int LISTING_FAILED = 252;

  private static final String NUMBERING =
      "names files by their place in the listing, so a rerun would copy them again under other names. Leave it out.";

  @Override
  public Syntax syntax() {
    return new Syntax("s3-dist-cp", "--src URI --dest URI [OPTIONS]")
        .option("--src URI", "A directory, whose contents are copied, or a file.")
        .option("--dest URI", "A directory.")
        .option("--srcPattern RE", "Take only source URIs that match.")
        .option("--srcPrefixesFile URI", "Take only these prefixes of the source, one a line.")
        .option("--groupBy RE", "Take what matches, and join the files whose captures are equal.")
        .option("--targetSize MIB", "Start another joined file after this much.")
        .option(
            "--appendToLastFile [BOOLEAN]", "Accepted, but new inputs go in the group's next file.")
        .option("--outputCodec NAME", "gz, gzip, lzo, lzop, snappy, none or keep.")
        .option("--deleteOnSuccess", "Delete each source once its copy is verified.")
        .option("--outputManifest NAME", "List the files in DEST/NAME.")
        .option("--previousManifest URI", "Skip the names and sizes that it lists.")
        .option("--requirePreviousManifest [BOOLEAN]", "With false, go on if it cannot be read.")
        .option("--copyFromManifest", "Copy what it lists, in place of the source.")
        .option("--disableMultipartUpload", "Send each file to S3 in one request.")
        .option("--storageClass NAME", "Such as STANDARD_IA.")
        .option("--s3Endpoint HOST", "For both sides.")
        .option("--s3ServerSideEncryption", "Encrypt with keys that S3 manages.")
        .hint("--multipartUploadChunkSize MIB")
        .hint("--filesPerMapper N")
        .hint("--tmpDir DIR")
        .refused("--numberFiles", NUMBERING)
        .refused("--startingIndex N", NUMBERING);
  }

  @Override
  public int exitCode(StoreException refusal) {
    return ExitCode.FAILED;
  }

  @Override
  public Translation translate(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    requireAbsolute(call, "dest", RELATIVE_TARGET);
    requireAbsolute(call, "src", RELATIVE_SOURCE_OR_NO_MANIFEST);
    addSettings(call);
    String source = call.source(words.required("src"));
    String target = call.target(words.required("dest"));
    check(call, target);
    String previousUri =
        words.isGiven("previousManifest") ? call.target(words.required("previousManifest")) : null;
    S3DistCpManifest previous = previousUri == null ? null : previous(call, previousUri);

    List<NativeCommand> commands = new ArrayList<>();
    if (!words.has("copyFromManifest")) {
      commands.add(
          command(call, source, target)
              .withEach("--prefix", prefixes(call, source))
              .with("--skip-listed", previous == null ? null : previousUri));
    } else {
      for (String directory :
          Objects.requireNonNull(previous).lines().stream()
              .map(S3DistCpManifest.Line::directory)
              .distinct()
              .toList()) {
        commands.add(
            command(call, call.source(directory + "/"), target).with("--take-listed", previousUri));
      }
    }
    return new Translation(commands, new S3DistCpOutput(call, source, target, previous));
  }

  static boolean isS3(String uri) {
    return uri.matches("(?is)s3[an]?:.*");
  }

  private static void requireAbsolute(Invocation call, String option, int exitCode)
      throws StoreException {
    String typed = call.words().required(option).strip();
    if (!typed.startsWith("/") && call.location(typed).scheme().equals(Location.NO_SCHEME)) {
      throw new ExitCodeException(exitCode, "--" + option, "must be a URI or an absolute path.");
    }
  }

  private static void addSettings(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    call.share("s3Endpoint", "fs.s3a.endpoint");
    if (words.isGiven("storageClass")) {
      call.ofTarget.put("fs.s3a.create.storage.class", words.required("storageClass"));
    }
    if (words.has("s3ServerSideEncryption")) {
      call.ofTarget.put("fs.s3a.encryption.algorithm", "AES256");
    }
    if (words.has("disableMultipartUpload")) {
      call.ofTarget.put("fs.s3a.multipart.uploads.enabled", "false");
    }
  }

  private static void check(Invocation call, String target) throws StoreException {
    ParsedOptions words = call.words();
    words.requireWith("copyFromManifest", "--previousManifest");
    words.positive("filesPerMapper");
    if (words.number("multipartUploadChunkSize") != null) {
      try {
        words.number("multipartUploadChunkSize", 5, 5120);
      } catch (StoreException e) {
        throw new ExitCodeException(BAD_PART_SIZE, e);
      }
    }
    if (words.has("appendToLastFile")) {
      if (isS3(target)) {
        throw words.invalid("appendToLastFile", "cannot be true for a target in S3.");
      }
      call.message(
          "--appendToLastFile: new inputs go in their group's next file, so that no finished file is put at risk.");
    }
    for (String option :
        List.of("storageClass", "s3ServerSideEncryption", "disableMultipartUpload")) {
      if (words.isSet(option) && !isS3(target)) {
        call.message("--" + option + " has no effect, since the target is not in S3.");
      }
    }
    if (words.isGiven("targetSize") && !words.isGiven("groupBy")) {
      call.message("--targetSize has no effect without --groupBy, as in S3DistCp.");
    }
  }

  private static @Nullable S3DistCpManifest previous(Invocation call, String uri)
      throws StoreException {
    ParsedOptions words = call.words();
    try {
      return S3DistCpManifest.read(call.targets(), call.location(uri));
    } catch (StoreException e) {
      boolean required =
          words.has("copyFromManifest")
              || !words.isGiven("requirePreviousManifest")
              || words.has("requirePreviousManifest");
      // One that is there but malformed is a mistake, and no first run.
      if (required || e.kind() == StoreException.Kind.INVALID || e.isCancelled()) {
        throw e;
      }
      call.message("Going on without the previous manifest. " + e.getMessage());
      return null;
    }
  }

  private static NativeCommand command(Invocation call, String source, String target)
      throws StoreException {
    ParsedOptions words = call.words();
    requireSource(call, source);
    String groups = words.value("groupBy");
    Long size = words.number("targetSize", 1, Long.MAX_VALUE >> 20);
    String codec = codec(words, "outputCodec");
    // An equal object may be in another class, or in the clear.
    boolean stored =
        isS3(target) && (words.isGiven("storageClass") || words.has("s3ServerSideEncryption"));
    NativeCommand command =
        call.command(
                words.has("deleteOnSuccess") ? "mv" : "cp",
                List.of(source),
                Names.asDirectory(target))
            .flag("--no-empty-dirs")
            .flagIf(stored && groups == null, "--overwrite")
            .with("--include-uri", words.value("srcPattern"))
            .with("--codec", codec);
    if (groups != null) {
      groupBy(command, groups)
          .with("--target-size", size == null ? null : size + "MiB")
          .with("--group-in", "first");
    }
    Engines.limit(command, Engines.choose(call, List.of(source), target), null);
    return command;
  }

  /** Groups as the originals do, which join whatever matches and know no headers or partitions. */
  static NativeCommand groupBy(NativeCommand command, String regex) {
    return command
        .with("--group-by", regex)
        .flag("--group-uris")
        .flag("--only-groups")
        .flag("--no-header")
        .flag("--any-suffix")
        .flag("--across-partitions")
        .with("--numbering", "from-second");
  }

  /** Null for {@code keep}. */
  static @Nullable String codec(ParsedOptions words, String option) throws StoreException {
    String name = words.choice(option, "gz", "gzip", "lzo", "lzop", "snappy", "none", "keep");
    return name == null || name.equals("keep")
        ? null
        : name.equals("gz") ? "gzip" : name.equals("lzop") ? "lzo" : name;
  }

  private static void requireSource(Invocation call, String source) {
    try {
      HadoopPaths.requireNoGlob(source, call);
    } catch (StoreException e) {
      throw new ExitCodeException(isS3(source) ? ExitCode.FAILED : LISTING_FAILED, e);
    }
  }

  private static List<String> prefixes(Invocation call, String source) throws StoreException {
    String typed = call.words().value("srcPrefixesFile");
    if (typed == null) {
      return List.of();
    }
    Stores.Lookup root = call.sources().lookUp(call.location(source));
    try {
      return call.readList(
          typed,
          line -> prefix(call, line.strip(), root),
          "names no prefix. To copy all of --src, leave the option out.");
    } catch (StoreException e) {
      throw new ExitCodeException(BAD_PREFIXES, e);
    }
  }

  /** In a bucket it is any start of keys, and in a file system a directory's name is whole. */
  private static String prefix(Invocation call, String line, Stores.Lookup root)
      throws StoreException {
    Location location = call.location(call.source(line));
    boolean inBucket = !root.store().traits().realDirectories();
    Stores.Lookup place = inBucket ? null : call.sources().lookUp(location);
    String path = place == null ? location.path() : place.path();
    String directory = Names.asDirectory(root.path());
    boolean sameStore =
        place == null
            ? location.authority().equals(root.location().authority())
            : place.store().identity().equals(root.store().identity());
    if (!sameStore || !Names.asDirectory(path).startsWith(directory)) {
      throw StoreException.invalid(
          location.toString(), "is not under --src. Write each prefix as a whole URI.");
    }
    String name = path.substring(Math.min(directory.length(), path.length()));
    if (place == null) {
      return line.endsWith("/") ? Names.asDirectory(name) : name;
    }
    Entry entry = place.entry();
    if (entry == null) {
      throw StoreException.invalid(
          location.toString(), "no such file or directory. Correct the line, or remove it.");
    }
    return entry.isDirectory() ? Names.asDirectory(name) : name;
  }
}
