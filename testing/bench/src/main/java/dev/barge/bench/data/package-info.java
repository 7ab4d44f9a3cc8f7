/** Seeded data sets, and loading and checking them in HDFS and S3. */
@NullMarked
package dev.barge.bench.data;

import org.jspecify.annotations.NullMarked;
