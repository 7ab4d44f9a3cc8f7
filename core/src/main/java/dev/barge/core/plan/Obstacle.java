package dev.barge.core.plan;

import dev.barge.store.StoreException;
import java.io.Serializable;

/**
 * What keeps anything from being put under a name in the target: a file where a directory must go,
 * the reverse, or a directory that cannot be listed.
 *
 * @param path ends in a slash for a directory
 * @param removable whether deleting it would clear the way
 */
public record Obstacle(String path, StoreException reason, boolean removable)
    implements Serializable {}
