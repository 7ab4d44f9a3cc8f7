/** Where the sources of a job go, and which files it is about. */
@NullMarked
package dev.barge.core.placement;

import org.jspecify.annotations.NullMarked;
