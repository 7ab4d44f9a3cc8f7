/** The jobs that Barge runs, for any pair of stores. */
@NullMarked
package dev.barge.core;

import org.jspecify.annotations.NullMarked;
