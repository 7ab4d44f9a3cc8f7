/** HDFS over HTTP. */
@NullMarked
package dev.barge.store.hadoop.webhdfs;

import org.jspecify.annotations.NullMarked;
