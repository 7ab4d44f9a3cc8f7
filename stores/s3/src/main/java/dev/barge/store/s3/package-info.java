/**
 * S3's protocol. A {@code Service} in {@code aws} or {@code osscos} adds what differs between
 * vendors.
 */
@NullMarked
package dev.barge.store.s3;

import org.jspecify.annotations.NullMarked;
