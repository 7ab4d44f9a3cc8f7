/** Keeps apart the jobs that could undo each other, whatever their machines. */
@NullMarked
package dev.barge.core.lock;

import org.jspecify.annotations.NullMarked;
