/** The entries, versions, attributes and layouts of Hadoop's files. */
@NullMarked
package dev.barge.store.hadoop.metadata;

import org.jspecify.annotations.NullMarked;
