/* Student's t distribution. */
#ifndef HALO_MATH_STUDENT_H
#define HALO_MATH_STUDENT_H

#define HALO_NORMAL_975 1.959963984540054

/* The chance that Student's t lies further from zero than `t`, on either side. */
double halo_student_tails(double t, double degrees);
/* The 97.5% point. */
double halo_student_975(double degrees);
/* I_x(a, b), with y = 1 - x. */
double halo_incomplete_beta(double a, double b, double x, double y);

#endif
