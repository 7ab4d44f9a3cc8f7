/** The limit on bandwidth. */
@NullMarked
package dev.barge.core.run;

import org.jspecify.annotations.NullMarked;
