package dev.barge.core.plan;

import dev.barge.core.attributes.DirectoryAccess;
import dev.barge.core.list.Item;
import dev.barge.store.Entry;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * All that the walk knows of a directory as it enters it.
 *
 * @param name empty for the top of the job
 * @param source the directory that it is a copy of. The top has none if several sources go in it
 * @param marker the object that stands for it in a source bucket
 * @param target its counterpart, which in a bucket may be no more than a prefix of keys
 * @param targetMayVanish the counterpart is only such a prefix, and would go with its last key
 * @param empty whether the source has nothing in it
 */
public record DirectoryMatch(
    String name,
    @Nullable Item source,
    @Nullable Item marker,
    @Nullable Entry target,
    boolean targetMayVanish,
    DirectoryAccess access,
    @Nullable Obstacle obstacle,
    boolean empty)
    implements Serializable {}
