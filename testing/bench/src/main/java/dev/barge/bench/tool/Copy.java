package dev.barge.bench.tool;

import java.net.URI;
import java.nio.file.Path;

/**
 * One run's task.
 *
 * @param oneFile whether the URIs name files; otherwise the source's contents go in the target
 * @param scratch a local directory for whatever the tool keeps about this target
 * @param rerun whether the target is already filled, which some tools must be told
 */
public record Copy(URI source, URI target, boolean oneFile, Path scratch, boolean rerun) {}
