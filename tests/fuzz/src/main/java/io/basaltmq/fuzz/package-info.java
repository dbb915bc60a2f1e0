/**
 * Fuzzing, all of it in the test sources. {@code Targets} lists the targets, {@code QuickFuzzTest}
 * runs them in every build and {@code GuidedFuzzTest} under Jazzer. Each target lies in the package
 * of its parser, since most of those are not public.
 */
@NullMarked
package io.basaltmq.fuzz;

import org.jspecify.annotations.NullMarked;
