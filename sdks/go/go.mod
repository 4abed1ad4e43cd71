module arauto

go 1.21
