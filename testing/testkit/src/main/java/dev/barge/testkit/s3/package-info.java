/** A strict in-process S3 server with faults on demand. Start at {@link FakeS3}. */
@NullMarked
package dev.barge.testkit.s3;

import org.jspecify.annotations.NullMarked;
