package dev.barge.bench.tool;

import java.net.URI;
import java.nio.file.Path;

/**
 * One run's task.
 *
 * @param oneFile whether the URIs name files; otherwise the source's contents go in the target
 * @param scratch an empty local directory for whatever the tool keeps, so that no run inherits any
 */
public record Copy(URI source, URI target, boolean oneFile, Path scratch) {}
