/** Codecs in the framings that Hadoop reads, and Parquet. A library loads when it is first used. */
@NullMarked
package dev.barge.formats;

import org.jspecify.annotations.NullMarked;
