/**
 * A strict in-process server with faults on demand, for S3, OSS, COS, GCS and OCI. Start at {@link
 * FakeS3}.
 */
@NullMarked
package dev.barge.testkit.objectstore;

import org.jspecify.annotations.NullMarked;
