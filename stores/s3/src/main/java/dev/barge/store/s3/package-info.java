/**
 * Amazon S3, Alibaba OSS, Tencent COS and compatible stores: one protocol, and a {@code Service}
 * for what differs. For S3 the AWS SDK finds credentials and signs; requests go straight over
 * Apache HttpCore, since the SDK's client costs several times the CPU while the JVM is cold.
 */
@NullMarked
package dev.barge.store.s3;

import org.jspecify.annotations.NullMarked;
