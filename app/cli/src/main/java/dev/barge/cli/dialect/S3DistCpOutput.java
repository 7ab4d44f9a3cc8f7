package dev.barge.cli.dialect;

import dev.barge.cli.console.ExitCode;
import dev.barge.cli.manifest.S3DistCpManifest;
import dev.barge.core.list.Stores;
import dev.barge.core.report.Outcome;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** S3DistCp's manifest and exit codes. */
final class S3DistCpOutput implements DialectOutput {
  private static final String OVER_MOVED_FILE =
      "it would replace what may be the only copy of a moved file. Choose another name";

  private final Invocation call;
  private final String source;
  private final String target;
  private final String directory;
  private final @Nullable String manifestUri;

  /** The previous manifest's lines for files that this run has not sent again. */
  private final Map<String, S3DistCpManifest.Line> carried = new ConcurrentHashMap<>();

  private final @Nullable S3DistCpManifest previous;
  private @Nullable StagedFile manifest;

  /** The manifest's place as outcomes spell it, if sources are deleted. */
  private @Nullable String mustStayFree;

  private volatile boolean placeTaken;
  private volatile boolean listingFailed;

  S3DistCpOutput(Invocation call, String source, String target, @Nullable S3DistCpManifest previous)
      throws StoreException {
    this.call = call;
    this.source = source;
    this.previous = previous;
    this.target = target;
    this.directory =
        (HadoopPaths.isLocal(target) ? "file:" : "")
            + Names.withoutSlash(call.location(target).toString());
    String name = call.words().value("outputManifest");
    if (name != null && !call.location(name).scheme().equals(Location.NO_SCHEME)) {
      throw noManifest(
          StoreException.invalid("--outputManifest", "takes a name below --dest, not a URI."));
    }
    this.manifestUri =
        name == null || call.isDryRun() ? null : call.target(Names.asDirectory(target) + name);
    if (previous != null && manifestUri != null && !call.words().has("copyFromManifest")) {
      previous.lines().forEach(line -> carried.put(line.name(), line));
    }
  }

  @Override
  public void begin() throws StoreException {
    if (manifestUri == null) {
      return;
    }
    Stores.Lookup place = call.targets().lookUp(call.location(manifestUri));
    Entry there = place.entry();
    String problem =
        there != null && !there.isFile()
            ? "it is a directory"
            : place.store().nameProblem("", place.path());
    if (problem != null) {
      throw noManifest(unfit(place.location().toString(), problem));
    }
    if (call.words().has("deleteOnSuccess")) {
      int start = Math.min(manifestUri.length(), Names.asDirectory(target).length());
      if (isNameOfMovedFile(manifestUri.substring(start))
          || (there != null && !isManifest(place.location()))) {
        throw noManifest(unfit(place.location().toString(), OVER_MOVED_FILE));
      }
      mustStayFree = place.store().uri(place.path());
    }
    manifest = call.stage(/* gzip= */ true);
  }

  private static StoreException unfit(String uri, String problem) {
    return StoreException.invalid(uri, "cannot be the manifest: " + problem + ".");
  }

  private static ExitCodeException noManifest(StoreException reason) {
    return new ExitCodeException(S3DistCp.RELATIVE_SOURCE_OR_NO_MANIFEST, reason);
  }

  /** Anything else under its name may have been moved there by an earlier run. */
  private boolean isManifest(Location file) throws StoreException {
    return OrNull.ifRefused(() -> S3DistCpManifest.read(call.targets(), file)) != null;
  }

  private boolean isNameOfMovedFile(String name) throws StoreException {
    if (previous != null && previous.lines().stream().anyMatch(line -> line.name().equals(name))) {
      return true;
    }
    if (call.words().has("copyFromManifest")) {
      return false;
    }
    Entry root = call.sources().lookUp(call.location(source)).entry();
    if (root == null || !root.isDirectory()) {
      return Names.last(source).equals(name);
    }
    Location rival = call.location(call.source(Names.asDirectory(source) + name));
    return call.sources().lookUp(rival).entry() != null;
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome.error() != null && outcome.source().endsWith("/")) {
      listingFailed = true;
    }
    // A codec or a group can give a file that name.
    if (outcome.target().equals(mustStayFree)) {
      placeTaken = true;
    }
    if (manifest != null && Counters.isInTarget(outcome)) {
      // A file that was recompressed is listed under its own name.
      String name = Names.parent(outcome.name()) + Names.last(outcome.source());
      carried.remove(name);
      manifest.add(new S3DistCpManifest.Line(directory, name, outcome.size())::writeTo);
    }
  }

  @Override
  public int end(boolean succeeded) {
    if (!succeeded) {
      return listingFailed && !S3DistCp.isS3(source) ? S3DistCp.LISTING_FAILED : ExitCode.FAILED;
    }
    if (placeTaken && mustStayFree != null) {
      throw noManifest(
          unfit(mustStayFree, OVER_MOVED_FILE)
              .adding("The files were moved, but no manifest was written."));
    }
    if (manifest != null && manifestUri != null) {
      for (S3DistCpManifest.Line line : carried.values()) {
        manifest.add(line::writeTo);
      }
      try {
        manifest.publish(call.targets(), call.location(manifestUri));
      } catch (StoreException e) {
        throw noManifest(e.adding("The files were copied, but no manifest was written."));
      }
    }
    return ExitCode.DONE;
  }

  @Override
  public int exitCode(StoreException refusal) {
    if (refusal.kind() == StoreException.Kind.INVALID) {
      return ExitCode.FAILED;
    }
    if (isAbout(refusal, source)) {
      return S3DistCp.isS3(source) ? ExitCode.FAILED : S3DistCp.LISTING_FAILED;
    }
    return isAbout(refusal, target) ? S3DistCp.NO_TARGET : ExitCode.FAILED;
  }

  private boolean isAbout(StoreException refusal, String place) {
    return Names.asDirectory(refusal.subject())
        .startsWith(Names.asDirectory(call.location(place).toString()));
  }
}
