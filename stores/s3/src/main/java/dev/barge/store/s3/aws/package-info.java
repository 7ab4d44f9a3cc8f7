/**
 * Amazon S3, and the servers that imitate it. The AWS SDK finds credentials and signs; requests go
 * straight over Apache HttpCore, since the SDK's client costs several times the CPU while the JVM
 * is cold.
 */
@NullMarked
package dev.barge.store.s3.aws;

import org.jspecify.annotations.NullMarked;
