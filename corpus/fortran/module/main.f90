! The module must be compiled first.
! UNITS: points.f90 main.f90
! STDOUT: 4 6
program main
  use points
  implicit none
  type(point) :: total
  total = point(1, 2) + point(3, 4)
  print '(i0, 1x, i0)', total%x, total%y
end program
