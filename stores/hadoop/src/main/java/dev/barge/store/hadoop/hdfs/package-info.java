/** The store for {@code hdfs:}, in the NameNode's own protocol. */
@NullMarked
package dev.barge.store.hadoop.hdfs;

import org.jspecify.annotations.NullMarked;
