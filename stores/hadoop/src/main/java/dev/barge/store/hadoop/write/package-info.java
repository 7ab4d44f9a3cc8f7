/** Writing whole files and files in parts, for all of Hadoop's file systems. */
@NullMarked
package dev.barge.store.hadoop.write;

import org.jspecify.annotations.NullMarked;
