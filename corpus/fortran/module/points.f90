module points
  implicit none
  type point
    integer :: x, y
  end type
  interface operator(+)
    module procedure add
  end interface
contains
  pure type(point) function add(a, b)
    type(point), intent(in) :: a, b
    add = point(a%x + b%x, a%y + b%y)
  end function
end module
