/** Alibaba OSS and Tencent COS: their settings, keys, signatures and errors. */
@NullMarked
package dev.barge.store.s3.osscos;

import org.jspecify.annotations.NullMarked;
