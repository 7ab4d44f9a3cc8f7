/** HDFS through Hadoop's shaded client, and the user's Hadoop configuration. */
@NullMarked
package dev.barge.store.hadoop;

import org.jspecify.annotations.NullMarked;
