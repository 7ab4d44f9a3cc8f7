/** A store over any Hadoop file system. */
@NullMarked
package dev.barge.store.hadoop.fs;

import org.jspecify.annotations.NullMarked;
