/** Hadoop archives, in any store. */
@NullMarked
package dev.barge.store.hadoop.har;

import org.jspecify.annotations.NullMarked;
