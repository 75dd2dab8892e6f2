! The right side is evaluated before the left is stored. Nothing is expected: the references decide.
! TIER: smoke
program sections
  implicit none
  integer :: i, a(8)
  a = [(i * i, i = 1, 8)]
  a(2:8) = a(1:7)
  a = a(8:1:-1) + cshift(a, 3)
  print '(8i5)', a
end program
