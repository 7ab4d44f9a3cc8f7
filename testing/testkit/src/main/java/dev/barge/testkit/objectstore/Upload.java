package dev.barge.testkit.objectstore;

import java.time.Instant;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * A multipart upload in progress.
 *
 * @param algorithm null, with an empty checksum type, if its creator named none
 */
record Upload(
    String id,
    String key,
    Attributes attributes,
    @Nullable Algorithm algorithm,
    String checksumType,
    Instant started,
    NavigableMap<Integer, StoredObject> parts) {}
